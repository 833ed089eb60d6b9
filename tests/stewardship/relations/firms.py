RULES = """
fields: [{name: name, type: company_name}, {name: street, type: street}, {name: vat, type: vat_number},
         {name: iban, type: iban}]
rules:
  - name: three fields
    compare: [{field: name, method: normalised_exact}, {field: street, method: normalised_exact}, {field: vat}]
thresholds: {merge: 0.9, review: 0.6}
"""
FIRMS = """id,name,street,vat,iban
1,Norcross Ltd,12 Quay Street,GB208417365,
2,NORCROSS LIMITED,12 Quay St,GB208417365,
3,Norcross Ltd,4 Mill Lane,GB208417365,
4,Oakes Timber,9 Dock Road,GB931552074,DE89370400440532013000
5,Vance Medical,1 High Street,GB664019823,DE89370400440532013000
6,Tilney Foods,8 Kiln Road,,
"""
