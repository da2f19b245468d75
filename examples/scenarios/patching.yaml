name: The spare node can be patched unnoticed
cluster: ../clusters/database.crm
promotion-scores:
  disk: {db1: 100, db2: 10}
steps:
  - events:
      - standby: db2
    expect:
      fenced: []
      not-restarted: database
  - events:
      - unstandby: db2
    expect:
      not-restarted: database
      together-with: {database: disk}
