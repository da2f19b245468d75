echo S3cr3tPiped | passwd --stdin hacluster
pcs host auth n1 n2 -u hacluster -p S3cr3tAuth
pcs cluster setup shop n1 n2
pcs stonith create fence fence_ipmilan password=S3cr3tFence pcmk_host_list="n1 n2"
pcs resource create db ocf:heartbeat:mysql user=app passwd='S3cr3t with S3cr3tSpaces'
pcs resource create vault ocf:pacemaker:Dummy meta api_token=S3cr3tMeta
pcs node attribute n1 db_password=S3cr3tPermanent
pcs constraint location vault rule score=-INFINITY db_password ne S3cr3tRule
crm_attribute --node n2 --name db_password --update S3cr3tTool
