cluster: cluster.xml
steps:
  - events:
      - node-fail: n2
    expect:
      running: [vault, keyed, share]
      runs-on: {db: n1}
