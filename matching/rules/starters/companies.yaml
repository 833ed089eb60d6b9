# A start for companies. Give each field the column of your file with `columns`, or delete it and its uses.
format: 1
fields:
  - {name: name, type: company_name}
  - {name: street, type: street}
  - {name: postcode, type: postcode}
  - {name: country, type: country}
  - {name: phone, type: phone}
  - {name: vat_number, type: vat_number}
blocking:
  passes:
    - {name: name, key: [name]}
    - {name: tax id, key: [vat_number]}
    - {name: phone, key: [phone.local]}
    - {name: street, key: [street, postcode.outward]}
    - name: area and start of name
      key: [postcode.outward, {field: name, take: prefix, length: 3}]
rules:
  - name: tax id and similar name
    kind: conditions
    compare:
      - {field: vat_number}
      - {field: name, method: word_by_word, min_similarity: 0.6}
  - name: name with street or phone
    kind: conditions
    score: 0.98
    compare:
      - {field: name, method: word_by_word, min_similarity: 0.9}
    groups:
      - require: any
        compare:
          - {field: street}
          - {field: phone}
  - name: name and address
    compare:
      - {field: name, method: word_by_word, weight: 5}
      - {field: postcode, weight: 3, missing: ignore}
      - {field: street, method: qgram, weight: 2, missing: ignore}
      - {field: country, weight: 1, missing: match_missing}
    min_evidence: 0.6
vetoes:
  - {field: vat_number, method: levenshtein, max_distance: 1, swaps: true}
  - {field: name, method: knowledge}
thresholds: {merge: 0.95, review: 0.8}
# With safeguards, the first run adds rules for your file's addresses, names, bank accounts, flags and dates.
survivorship: {safeguards: true, record: oldest, fill_gaps: true}
