# A worker that fails drops out alone, and the other plays go on without it.
# Give -e fatal=true to see any_errors_fatal stop the run.
- name: Set up the workers
  hosts: workers
  any_errors_fatal: "{{ fatal | default(false) }}"
  tasks:
    - name: Install packages
      ansible.builtin.package:
        name: pacemaker-remote
    - name: Start the agent
      ansible.builtin.service:
        name: pacemaker_remote
        state: started

- name: Register the workers
  hosts: control
  tasks:
    - name: Add the remote nodes
      ansible.builtin.command: /usr/local/sbin/add-remote-nodes

- name: Check the installation
  hosts: all
  tasks:
    - name: Run the smoke test
      ansible.builtin.command: /usr/local/sbin/smoke-test
