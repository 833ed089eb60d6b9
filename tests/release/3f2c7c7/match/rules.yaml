format: 1
mode: dedupe
sources:
- {name: erp, key: id}
- name: crm
  rename: {company: name}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- name: tax_id
  columns: [vat_number]
  type: identifier
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: start of name
    key:
    - {field: name, take: prefix, length: 3}
rules:
- name: learned
  kind: learned
  compare:
  - {field: name}
  - {field: street}
  - {field: postcode}
  - {field: phone}
  - {field: tax_id}
  trees: 3
  model: {format: 1, fitted_to: maf4353c2c246558c, link: false, comparisons: 5, labels: 24, trees: 3, numbers: eJztmQlQE1cYx1PxwOABSsWrCootiKioGHY3sm93FRAdjlYQbAUUsSqO9WgFJRIcRVSwtToyMqjlEqqWQ9CqUMhixxMVastUcFoQZcShFAStWEfovs2uJiEk
      nKaI/5nfbPJ4+67vekzcUvbRAkFdvtR7B20kmEx778vCfa0iAGSjeSxoLCxhMRbZ0k8d+tHNfYRgxJMAgD6Ugmk1UeD2zrOAMi4BelFOdHHcZHqDj5fMpSYA
      bCyXgoJHUUAyLhqsvHAXrN5nTivyQmgmS4/3B0eeSUCzUy5I/kNMQ/o/eigLkI4EezbOAKkBC8HQQh/we1oamBMqwhPcRPiNpc54Bi3CkyxJfNKVq+B2ZSaQ
      XJOBEv1o4LosCggEYXhv5ZvzI3W+BkXoPQY6X8M7dAGU6ndWMD4ZaAYBIRCYMgAGP4Ywhv0McQwZDDRDEUM5Qx2DgBQI9BkMGUYymDJYMExnsGMIkymzde6b
      RfP8t3IsxGuuh+HuZoMxc9t4TO9yDPbYKjG7WDgMiy9yweDhWI67hXyx0wkrdRGjIduz0YqiX+zS8wehGdENLAnIpxcOpfbP3vphP/ETWQl28lo6dtwgG0u7
      bIOlOw7Enr8wQ49MK0bX2lphwoxS9H7eHOxozTwsuiQLrcpJzDZdJsHGOgZjIkdv9rkwpBk9btcHK5WNO19YBrA6HwMsz96Ifa6bvxiJtPHIbtgejoYeWIBk
      XhKr8JMdRG4nHmNS/uQFbc3bWJ2gHb8n5DYEQMVXtGgK884saH/i9Vh+nM9AXW1lzq6QITc29Ed164oD8r3wezJW06+nyY073/aqkXnnDvcefDpxPgJ9w+kt
      OJe3TdAuUF4kl6e1iI/9w9DGXH8+juOAcj9FtRYTuwnN8QJ9aEo7/AbWiM74WTmQjwG1vhtyCrtXbnzVM3rTmt4D45H3u77M2hf2wPV3l0yJjuXr9grW2avc
      vU3A1WQoeE8zJ+W5oFHNOg5zdf+wQm3g84c2hXHvfMbdBxUF7xqN3F2yK8XeY0DL9gyFO0drMuTuN3B/dcTrPf8fVcXdy2GOdWvDOuHe29JPmxRrhZK4s+tq
      e/YmwTjxUogT/j7Wnvu2ek1tRimI/pBY0t7Wk2q8aQbnoSGhVbfA8Opymkj8S8a3KRJTKqGOlYppa+tc8ocTKXhE0PUWfVrDyjOYSshfQ9k+e8B+zzzURK65
      sp+el2DCzl9cEEe2daz24lI0hn2GzA2lVP9WGSWkdgTn4A6GZbT10s342rOV9Okre7ttLW+Kh8mh1OiDy9XaUROGkiKy9P1Udv/PhYvIYaetKeO79cQ90hV4
      hVq3OL936Ja00JEwN9AmvzlQL5P/BNr6P9swhoLcnz0x3yhtOttmWSFjnzcDI3C+X98wH6UY8PINUWv7HcHv4UNT3FqNl+w8hAo0Cmqz34SPCqScV1h22M8s
      JjSAwloX9v35rtX2nT1fVWr2TqMI//Hs+HfjB+o0Tziu29bj4vHgR2L6ujiOTp81mBi1a2yPW393MdFMSET7Pm93vm4vS+qdKUhE41Kw2b2BlN20YG3gok9R
      SR4UdSu3mF4+ZF0Lvz515BL49Wc/6lySOft9cjVG6q1yb9Ocfk0n2Ti86FpNLhEbKdk8J7GYdvAwIP1dUvG2jNVWzuRZEce8xxKq7Ta7qmQvDozTGLezAmaS
      M7+W4AGSWNpsxCGy0tOw2+3SUZDYUuLygNnEuuYvqdG1Jlr7X8u9SPglTs3v7LyB9ShQ195XKCAw3534/Q8KutSevYktC2ZQkh+RV3FiAZzZzzNvvARdML6S
      0vsfRRRx/06MamLHal/k7IZCRFodKfIAm5BIYRwK8Q2vQFalFiEVJp8jjt8OQU9lBqE+VbvRTRZG6JrccHTPvT4onG/xtAIEgtnsRCGFpx6wnDMvZ/GcJMI0
      UdZ0BVViS54Sm4+m2WnCYk6cfW9m/MYgvDcTU7tNp4T9K9UI/B9/b4301W+x4X9L8SwG+yYpntgsxVv/DVfOyhNSJcqWKqNr/9M1CQeH202MGoD6x5SwuWtF
      sgwp+6RWlHnNBE26E4ny+YmHz5Oq+ao1+DzWGtryW3ej6/jTNYsapEo8eKqMunj8mIs7gy6IP13nn/GiFCTHVU8EfdrTKwGBdZuv3RAYG5rg631HUb1/yM67
      IoZPTdCv1oez8HWdj5fpJ/VZ+Pq9v3IQOkHfQHR8TAIKY9Z2viU7Jh9/2vxf1/lH1+g6/nTt/7CedgaiXo7ZS3n+eMzkjDNMXnD/R45i3shi2mEth8AaXteG
      /KEN1Xyiimr+UeU/uUIdsA==}
vetoes:
- {field: tax_id}
thresholds: {merge: 0.9, review: 0.2, floor: 0.3}
survivorship:
  record: [most_trusted_source]
  fill_gaps: true
  source_ranking: [erp, crm]
