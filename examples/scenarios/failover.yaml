name: The database survives the loss of a node
cluster: ../clusters/database.crm
promotion-scores:
  disk: {db1: 100, db2: 10}
steps:
  - name: db1 is lost
    events:
      - node-fail: db1
    expect:
      fenced: db1
      promoted-on: {disk: db2}
      runs-on: {database: db2}
      apart-from: {reports: database}

  - name: db1 returns
    events:
      - node-up: db1
    expect:
      runs-on: {disk: [db1, db2]}
      undisturbed: database
