# 5% of 80 hosts is a batch of 4, so one failure is 25% and should be tolerated.
- name: Upgrade the cluster nodes
  hosts: nodes
  serial: "{{ batch | default('5%') }}"
  max_fail_percentage: "{{ tolerance | default(30) }}"
  tasks:
    - name: Put the node in standby
      ansible.builtin.command: crm_standby --update on
    - name: Upgrade packages
      ansible.builtin.package:
        name: [pacemaker, corosync]
        state: latest
    - name: Reboot
      ansible.builtin.reboot:
    - name: Bring the node back
      ansible.builtin.command: crm_standby --update off
