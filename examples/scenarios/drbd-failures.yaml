# To test your own cluster, change the names that follow an "&", and give it with --cluster.
name: The file server follows its disk
cluster: ../clusters/drbd.pcs
start: true
primary: {&disk disk: &first nfs1}
steps:
  - name: The disk is mirrored
    expect:
      runs-on: {*disk : [*first, &second nfs2], &service nfs-*: *first}

  - name: The server fails, and is restarted in place
    events: {resource-fail: &daemon nfs-daemon}
    expect:
      runs-on: {*service : *first}
      undisturbed: *disk

  - name: The primary's node goes into standby
    events: {standby: *first}
    expect:
      promoted-on: {*disk : *second}
      runs-on: {*service : *second}
      back-within: {*service : 1min}

  - name: It returns as a secondary
    events: {unstandby: *first, cleanup: *daemon}
    expect:
      runs-on: {*disk : [*first, *second]}
      undisturbed: *service

  - name: The primary's node crashes
    events: {node-fail: *second}
    expect:
      fenced: *second
      promoted-on: {*disk : *first}
      runs-on: {*service : *first}
      back-within: {*service : 2min}
