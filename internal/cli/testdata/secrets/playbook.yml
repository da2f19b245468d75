- hosts: all
  serial: 1
  vars:
    db_password: S3cr3tVariable
  tasks:
    - command: pcs host auth {{ inventory_hostname }} -u hacluster -p S3cr3tTask
    - command: pcs node standby {{ inventory_hostname }}
    - command: pcs node unstandby {{ inventory_hostname }}
