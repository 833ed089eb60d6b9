# A start for people. Give each field the column of your file with `columns`, or delete it and its uses.
format: 1
fields:
  - {name: first_name, type: person_name}
  - {name: last_name, type: person_name}
  - {name: date_of_birth, type: date}
  - {name: street, type: street}
  - {name: postcode, type: postcode}
  - {name: email, type: email}
  - {name: phone, type: phone}
blocking:
  passes:
    - {name: e-mail, key: [email]}
    - {name: phone, key: [phone.local]}
    - {name: birth date, key: [date_of_birth]}
    - {name: street, key: [street, postcode.outward]}
    - name: sound of the name
      key: [{field: last_name, take: metaphone}, {field: first_name, take: first_letter}]
rules:
  - name: name with e-mail or phone
    kind: conditions
    compare:
      - {field: first_name, min_similarity: 0.9}
      - {field: last_name, min_similarity: 0.8}
      - {field: date_of_birth, missing: ignore}
    groups:
      - require: any
        compare:
          - {field: email}
          - {field: phone}
  - name: name, birth date and address
    compare:
      - {field: first_name, weight: 4}
      - {field: last_name, weight: 3}
      - {field: date_of_birth, method: levenshtein, swaps: true, min_similarity: 0.9, weight: 4, missing: ignore}
      - {field: street, weight: 3, missing: ignore}
      - {field: postcode, weight: 1, missing: ignore}
    min_evidence: 0.65
vetoes:
  - {field: first_name, method: knowledge}
  - {field: last_name.generation}
  - {field: date_of_birth, method: knowledge}
thresholds: {merge: 0.95, review: 0.8}
# With safeguards, the first run adds rules for your file's addresses, names, bank accounts, flags and dates.
survivorship: {safeguards: true, record: oldest, fill_gaps: true}
