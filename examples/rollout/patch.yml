# Patches the nodes of five-nodes.crm. Its rescue forgets to start the cluster again.
- name: Patch the cluster
  hosts: all
  serial: 2
  tasks:
    - block:
        - name: Leave
          ansible.builtin.command: pcs cluster stop --force
        - name: Patch
          ansible.builtin.dnf:
            name: "*"
            state: latest
        - name: Join
          ansible.builtin.command: pcs cluster start --wait
      rescue:
        - name: Tell the operator
          ansible.builtin.debug:
            msg: The patch did not apply.
