<cib validate-with="pacemaker-3.9" admin_epoch="0" epoch="5" num_updates="1" have-quorum="1" dc-uuid="1" execution-date="1700000100">
  <configuration>
    <crm_config>
      <cluster_property_set id="options">
        <nvpair id="options-1" name="stonith-enabled" value="true"/>
        <nvpair id="options-2" name="repl_password" value="S3cr3tOption"/>
      </cluster_property_set>
    </crm_config>
    <nodes>
      <node id="1" uname="n1">
        <instance_attributes id="n1-attributes">
          <nvpair id="n1-1" name="db_password" value="S3cr3tPermanent"/>
          <nvpair id="n1-2" name="upstream" value="postgres://app:S3cr3tAddress@db/shop"/>
        </instance_attributes>
      </node>
      <node id="2" uname="n2"/>
      <node id="3" uname="n3"/>
    </nodes>
    <resources>
      <template id="base" class="ocf" provider="heartbeat" type="mysql">
        <instance_attributes id="base-params">
          <nvpair id="base-1" name="replication_passwd" value="S3cr3tTemplate"/>
        </instance_attributes>
      </template>
      <primitive id="fence" class="stonith" type="fence_ipmilan">
        <instance_attributes id="fence-params">
          <nvpair id="fence-1" name="password" value="S3cr3tFence"/>
          <nvpair id="fence-2" name="pcmk_host_list" value="n1 n2 n3"/>
        </instance_attributes>
      </primitive>
      <group id="stack">
        <instance_attributes id="stack-params">
          <nvpair id="stack-1" name="login" value="S3cr3tGroup"/>
        </instance_attributes>
        <primitive id="db" template="base">
          <instance_attributes id="db-params">
            <nvpair id="db-1" name="user" value="app"/>
            <nvpair id="db-2" name="passwd" value="app-S3cr3tParameter"/>
            <nvpair id="db-3" name="pasword" value="S3cr3tMisspelled"/>
          </instance_attributes>
          <meta_attributes id="db-meta">
            <nvpair id="db-4" name="api_token" value="S3cr3tMeta"/>
            <nvpair id="db-5" name="migration-threshold" value="1"/>
          </meta_attributes>
          <operations>
            <op id="db-monitor" name="monitor" interval="10s">
              <instance_attributes id="db-monitor-params">
                <nvpair id="db-6" name="monitor_password" value="S3cr3tOperation"/>
              </instance_attributes>
            </op>
          </operations>
        </primitive>
      </group>
      <primitive id="share" class="ocf" provider="heartbeat" type="Filesystem">
        <instance_attributes id="share-params">
          <nvpair id="share-1" name="options" value="ro,password=S3cr3tMount,soft"/>
        </instance_attributes>
      </primitive>
      <primitive id="vault" class="ocf" provider="pacemaker" type="Dummy"/>
      <primitive id="keyed" class="ocf" provider="pacemaker" type="Dummy"/>
      <bundle id="web">
        <podman image="web" options="-e DB_PASSWORD=S3cr3tContainer" run-command="serve --token S3cr3tCommand"/>
        <storage>
          <storage-mapping id="web-files" source-dir="/srv" target-dir="/srv" options="password=S3cr3tStorage"/>
        </storage>
      </bundle>
    </resources>
    <constraints>
      <rsc_location id="vault-needs-password" rsc="vault">
        <rule id="vault-rule" score="-INFINITY">
          <expression id="vault-1" attribute="db_password" operation="ne" value="S3cr3tRule"/>
        </rule>
      </rsc_location>
      <rsc_location id="keyed-needs-key" rsc="keyed">
        <rule id="keyed-rule" score="-INFINITY" boolean-op="or">
          <expression id="keyed-1" attribute="api_key" operation="defined"/>
          <expression id="keyed-2" attribute="upstream" operation="not_defined"/>
        </rule>
      </rsc_location>
      <rsc_location id="by-password" rsc="share">
        <rule id="share-rule" score-attribute="db_password">
          <expression id="share-2" attribute="db_password" operation="gt" type="integer" value="S3cr3tNumber"/>
        </rule>
      </rsc_location>
      <rsc_colocation id="same-password" rsc="keyed" with-rsc="stack" score="INFINITY" node-attribute="db_password"/>
    </constraints>
    <fencing-topology>
      <fencing-level id="level" index="1" devices="fence" target-attribute="db_password" target-value="S3cr3tLevel"/>
    </fencing-topology>
    <rsc_defaults>
      <meta_attributes id="defaults">
        <nvpair id="defaults-1" name="client_secret" value="S3cr3tDefault"/>
      </meta_attributes>
    </rsc_defaults>
    <alerts>
      <alert id="mail" path="/bin/mail">
        <instance_attributes id="mail-params">
          <nvpair id="mail-1" name="smtp_password" value="S3cr3tAlert"/>
        </instance_attributes>
      </alert>
    </alerts>
  </configuration>
  <status>
    <node_state id="1" uname="n1" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="1">
        <instance_attributes id="status-1">
          <nvpair id="status-1-1" name="api_key" value="S3cr3tTransient"/>
          <nvpair id="status-1-2" name="fail-count-db#monitor_10000" value="1"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="1">
        <lrm_resources>
          <lrm_resource id="db" class="ocf" provider="heartbeat" type="mysql">
            <lrm_rsc_op id="db_last_0" operation_key="db_start_0" operation="start" call-id="1" rc-code="0" op-status="0" interval="0" on_node="n1"
              transition-key="1:1:0:u" transition-magic="0:0;1:1:0:u" last-rc-change="1700000000"/>
            <lrm_rsc_op id="db_last_failure_0" operation_key="db_monitor_10000" operation="monitor" call-id="2" rc-code="1" op-status="0" interval="10000"
              on_node="n1" transition-key="2:1:0:u" transition-magic="0:1;2:1:0:u" last-rc-change="1700000090"
              exit-reason="tried app-S3cr3tParameter S3cr3tOperation S3cr3tTemplate S3cr3tGroup S3cr3tMeta S3cr3tMisspelled S3cr3tPermanent"/>
          </lrm_resource>
          <lrm_resource id="share" class="ocf" provider="heartbeat" type="Filesystem">
            <lrm_rsc_op id="share_last_failure_0" operation_key="share_start_0" operation="start" call-id="3" rc-code="6" op-status="0" interval="0"
              on_node="n1" transition-key="3:1:0:u" transition-magic="0:6;3:1:0:u" last-rc-change="1700000090"
              exit-reason="S3cr3tMount, S3cr3tTransient, S3cr3tOption and password=S3cr3tForgotten were refused"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="2" uname="n2" in_ccm="true" crmd="online" join="member" expected="member"/>
    <node_state id="3" uname="n3" in_ccm="true" crmd="online" join="member" expected="member"/>
  </status>
</cib>
