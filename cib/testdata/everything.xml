<cib crm_feature_set="3.20.0" validate-with="pacemaker-4.0" epoch="7" num_updates="3" admin_epoch="1" have-quorum="1" dc-uuid="1" execution-date="1700000000" update-user="root">
  <configuration>
    <crm_config>
      <cluster_property_set id="cib-bootstrap-options">
        <nvpair id="options-fencing" name="stonith-enabled" value="true"/>
      </cluster_property_set>
    </crm_config>
    <nodes>
      <node id="1" uname="alpha" type="member" score="10" description="rack &quot;A&quot;">
        <instance_attributes id="alpha-attributes">
          <nvpair id="alpha-site" name="site" value="north"/>
        </instance_attributes>
        <utilization id="alpha-capacity">
          <nvpair id="alpha-cpu" name="cpu" value="8"/>
        </utilization>
      </node>
      <node id="far" uname="far" type="remote"/>
    </nodes>
    <resources>
      <!-- The address comes first. -->
      <primitive id="ip" class="ocf" provider="heartbeat" type="IPaddr2" description="service address">
        <operations id="usual">
          <op id="usual-monitor" name="monitor" interval="10s" timeout="20s" on-fail="restart" enabled="true"/>
        </operations>
        <!-- Ask before changing this. -->
        <instance_attributes id="ip-params" score="5">
          <rule id="office-hours" score="0" boolean-op="or">
            <date_expression id="weekdays" operation="date_spec">
              <date_spec id="weekdays-spec" hours="9-16" weekdays="1-5"/>
            </date_expression>
            <date_expression id="launch" operation="in_range" start="2024-01-01">
              <duration id="launch-length" weeks="2"/>
            </date_expression>
          </rule>
          <nvpair id="ip-address" name="ip" value="192.0.2.1"/>
        </instance_attributes>
      </primitive>
      <template id="service" class="systemd" type="app"/>
      <group id="site">
        <primitive id="app" template="service"/>
        <primitive id="proxy" class="systemd" type="nginx">
          <instance_attributes id-ref="ip-params"/>
          <meta_attributes id="proxy-meta">
            <nvpair id-ref="alpha-site"/>
          </meta_attributes>
          <operations id-ref="usual"/>
        </primitive>
      </group>
      <clone id="db-clone">
        <primitive id="db" class="ocf" provider="heartbeat" type="pgsql">
          <operations>
            <op id="db-monitor" name="monitor" interval="9s" role="Master"/>
          </operations>
        </primitive>
        <meta_attributes id="db-meta">
          <nvpair id="db-promotable" name="promotable" value="true"/>
        </meta_attributes>
      </clone>
      <bundle id="cache">
        <podman image="cache:1" replicas="2" options=""/>
        <network control-port="3122" add-host="false">
          <port-mapping id="cache-port" port="80" internal-port="8080"/>
        </network>
        <storage>
          <storage-mapping id="cache-data" source-dir-root="/srv" target-dir="/data" options="rw"/>
        </storage>
        <primitive id="redis" class="ocf" provider="heartbeat" type="redis"/>
      </bundle>
    </resources>
    <constraints>
      <rsc_location id="by-day" rsc="ip">
        <rule id-ref="office-hours"/>
      </rsc_location>
      <rsc_location id="north" rsc-pattern="^db" resource-discovery="never">
        <rule id="north-rule" score-attribute="weight" role="Promoted">
          <expression id="is-north" attribute="site" operation="eq" value="north" type="string"/>
        </rule>
      </rsc_location>
      <rsc_colocation id="together" rsc="site" with-rsc="db-clone" with-rsc-role="Promoted" score="INFINITY"/>
      <rsc_order id="advice" first="ip" then="site" score="0"/>
      <rsc_order id="sequence" symmetrical="false">
        <resource_set id="early" sequential="false">
          <resource_ref id="ip"/>
        </resource_set>
        <resource_set id="late">
          <resource_ref id="web"/>
        </resource_set>
      </rsc_order>
      <rsc_ticket id="booth" ticket="north" loss-policy="stop">
        <resource_set id-ref="early"/>
      </rsc_ticket>
    </constraints>
    <tags>
      <tag id="web">
        <obj_ref id="site"/>
      </tag>
    </tags>
    <op_defaults>
      <meta_attributes id="slow">
        <rule id="slow-rule">
          <rsc_expression id="is-systemd" class="systemd"/>
          <op_expression id="is-start" name="start"/>
        </rule>
        <nvpair id="slow-timeout" name="timeout" value="100s"/>
      </meta_attributes>
    </op_defaults>
    <fencing-topology>
      <fencing-level id="first-level" index="1" target="alpha" devices="ipmi,pdu"/>
    </fencing-topology>
    <alerts>
      <alert id="mail" path="/usr/bin/notify"/>
    </alerts>
  </configuration>
  <status>
    <node_state id="1" uname="alpha" in_ccm="1690000000" crmd="online" crm-debug-origin="controld" join="member" expected="member">
      <lrm id="1">
        <lrm_resources>
          <!-- Edited by hand. -->
          <lrm_resource id="ip" type="IPaddr2" class="ocf" provider="heartbeat">
            <lrm_rsc_op id="ip_last_0" operation_key="ip_start_0" operation="start" call-id="5" rc-code="0" op-status="0" interval="0" last-run="1690000001" op-force-restart=" ip "/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
      <transient_attributes id="1">
        <instance_attributes id="status-1">
          <nvpair id="status-1-master-db" name="master-db" value="100"/>
        </instance_attributes>
      </transient_attributes>
    </node_state>
    <node_state id="far" uname="far" remote_node="true" node_fenced="1"/>
    <tickets>
      <ticket_state id="north" granted="true" last-granted="1690000000"/>
    </tickets>
  </status>
</cib>
