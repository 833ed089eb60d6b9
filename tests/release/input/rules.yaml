sources: [{name: crm, rename: {company: name}}]
fields:
  - {name: name, type: company_name}
  - {name: street, type: street}
  - {name: postcode, type: postcode}
  - {name: phone, type: phone}
  - {name: tax_id, columns: vat_number, type: identifier}
blocking:
  passes:
    - {name: postcode, key: postcode}
    - {name: start of name, key: [{field: name, take: prefix, length: 3}]}
rules:
  - name: learned
    kind: learned
    trees: 3
    compare: [{field: name}, {field: street}, {field: postcode}, {field: phone}, {field: tax_id}]
vetoes: [{field: tax_id}]
thresholds: {merge: 0.9, review: 0.2}
survivorship: {record: [most_trusted_source], source_ranking: [erp, crm], fill_gaps: true}
