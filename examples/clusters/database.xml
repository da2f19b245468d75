<cib validate-with="pacemaker-4.0" epoch="1" num_updates="37" admin_epoch="0" have-quorum="true">
  <configuration>
    <crm_config/>
    <nodes>
      <node id="db1" uname="db1"/>
      <node id="db2" uname="db2"/>
      <node id="witness" uname="witness"/>
    </nodes>
    <resources>
      <primitive id="fence" class="stonith" type="fence_sbd"/>
      <primitive id="reports" class="systemd" type="reports">
        <operations>
          <op id="reports-monitor-60s" name="monitor" interval="60s"/>
        </operations>
      </primitive>
      <group id="database">
        <primitive id="filesystem" class="ocf" provider="heartbeat" type="Filesystem">
          <instance_attributes id="filesystem-instance_attributes">
            <nvpair id="filesystem-instance_attributes-device" name="device" value="/dev/drbd0"/>
            <nvpair id="filesystem-instance_attributes-directory" name="directory" value="/var/lib/pgsql"/>
            <nvpair id="filesystem-instance_attributes-fstype" name="fstype" value="xfs"/>
          </instance_attributes>
        </primitive>
        <primitive id="address" class="ocf" provider="heartbeat" type="IPaddr2">
          <instance_attributes id="address-instance_attributes">
            <nvpair id="address-instance_attributes-ip" name="ip" value="192.0.2.20"/>
          </instance_attributes>
          <operations>
            <op id="address-monitor-10s" name="monitor" interval="10s"/>
          </operations>
        </primitive>
        <primitive id="postgres" class="ocf" provider="heartbeat" type="pgsql">
          <meta_attributes id="postgres-meta_attributes">
            <nvpair id="postgres-meta_attributes-migration-threshold" name="migration-threshold" value="3"/>
          </meta_attributes>
          <operations>
            <op id="postgres-monitor-15s" name="monitor" interval="15s"/>
          </operations>
        </primitive>
      </group>
      <clone id="disk-clone">
        <meta_attributes id="disk-clone-meta_attributes">
          <nvpair id="disk-clone-meta_attributes-promotable" name="promotable" value="true"/>
          <nvpair id="disk-clone-meta_attributes-clone-max" name="clone-max" value="2"/>
          <nvpair id="disk-clone-meta_attributes-notify" name="notify" value="true"/>
        </meta_attributes>
        <primitive id="disk" class="ocf" provider="linbit" type="drbd">
          <instance_attributes id="disk-instance_attributes">
            <nvpair id="disk-instance_attributes-drbd_resource" name="drbd_resource" value="pgdata"/>
          </instance_attributes>
          <operations>
            <op id="disk-monitor-29s" name="monitor" interval="29s" role="Promoted"/>
            <op id="disk-monitor-31s" name="monitor" interval="31s" role="Unpromoted"/>
          </operations>
        </primitive>
      </clone>
    </resources>
    <constraints>
      <rsc_location id="no-disk-on-witness" rsc="disk-clone" node="witness" score="-INFINITY"/>
      <rsc_colocation id="database-with-disk" rsc="database" with-rsc="disk-clone" with-rsc-role="Promoted" score="INFINITY"/>
      <rsc_order id="disk-before-database" first="disk-clone" first-action="promote" then="database" then-action="start" kind="Mandatory"/>
      <rsc_colocation id="reports-away-from-database" rsc="reports" with-rsc="database" score="-200"/>
      <rsc_order id="database-before-reports" first="database" then="reports" kind="Mandatory"/>
    </constraints>
    <rsc_defaults>
      <meta_attributes id="rsc-options">
        <nvpair id="rsc-options-resource-stickiness" name="resource-stickiness" value="100"/>
      </meta_attributes>
    </rsc_defaults>
  </configuration>
  <status>
    <node_state id="db1" uname="db1" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="db1">
        <instance_attributes id="status-db1">
          <nvpair id="assumed-db1-master-disk" name="master-disk" value="1"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="db1">
        <lrm_resources>
          <lrm_resource id="fence" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence_last_0" operation_key="fence_start_0" operation="start" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db1" call-id="2" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="reports" class="systemd" type="reports">
            <lrm_rsc_op id="reports_last_0" operation_key="reports_monitor_0" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db1" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="filesystem" class="ocf" provider="heartbeat" type="Filesystem">
            <lrm_rsc_op id="filesystem_last_0" operation_key="filesystem_monitor_0" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db1" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="fd3d950972c62deaacbb3b545d9a515c"/>
          </lrm_resource>
          <lrm_resource id="address" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="address_last_0" operation_key="address_monitor_0" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db1" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="9540a9c69cbe6bd9523b0a891f660c23"/>
          </lrm_resource>
          <lrm_resource id="postgres" class="ocf" provider="heartbeat" type="pgsql">
            <lrm_rsc_op id="postgres_last_0" operation_key="postgres_monitor_0" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db1" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="disk" class="ocf" provider="linbit" type="drbd">
            <lrm_rsc_op id="disk_last_0" operation_key="disk_start_0" operation="start" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db1" call-id="2" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="2e0adef638cd8c77f19e5ebccd18023a"/>
            <lrm_rsc_op id="disk_post_notify_start_0" operation_key="disk_notify_0" operation="notify" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="3:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;3:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db1" call-id="3" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="2e0adef638cd8c77f19e5ebccd18023a"/>
            <lrm_rsc_op id="disk_pre_notify_promote_0" operation_key="disk_notify_0" operation="notify" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="4:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;4:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db1" call-id="4" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="2e0adef638cd8c77f19e5ebccd18023a"/>
            <lrm_rsc_op id="disk_post_notify_promote_0" operation_key="disk_notify_0" operation="notify" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="5:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;5:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db1" call-id="5" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="2e0adef638cd8c77f19e5ebccd18023a"/>
            <lrm_rsc_op id="disk_monitor_31000" operation_key="disk_monitor_31000" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="6:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;6:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db1" call-id="6" rc-code="0" op-status="0" interval="31000" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="ab5d532ca404fc99d4c33a34b75fbbae"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="db2" uname="db2" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="db2">
        <instance_attributes id="status-db2">
          <nvpair id="assumed-db2-master-disk" name="master-disk" value="1"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="db2">
        <lrm_resources>
          <lrm_resource id="fence" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence_last_0" operation_key="fence_monitor_0" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db2" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="reports" class="systemd" type="reports">
            <lrm_rsc_op id="reports_last_0" operation_key="reports_monitor_0" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db2" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="filesystem" class="ocf" provider="heartbeat" type="Filesystem">
            <lrm_rsc_op id="filesystem_last_0" operation_key="filesystem_start_0" operation="start" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db2" call-id="2" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="fd3d950972c62deaacbb3b545d9a515c"/>
          </lrm_resource>
          <lrm_resource id="address" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="address_last_0" operation_key="address_start_0" operation="start" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db2" call-id="2" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="9540a9c69cbe6bd9523b0a891f660c23"/>
            <lrm_rsc_op id="address_monitor_10000" operation_key="address_monitor_10000" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="3:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;3:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db2" call-id="3" rc-code="0" op-status="0" interval="10000" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="7ac14856ecfca6a938b4ef9f75db0fb4"/>
          </lrm_resource>
          <lrm_resource id="postgres" class="ocf" provider="heartbeat" type="pgsql">
            <lrm_rsc_op id="postgres_last_0" operation_key="postgres_start_0" operation="start" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db2" call-id="2" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
            <lrm_rsc_op id="postgres_monitor_15000" operation_key="postgres_monitor_15000" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="3:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;3:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db2" call-id="3" rc-code="0" op-status="0" interval="15000" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="4811cef7f7f94e3a35a70be7916cb2fd"/>
          </lrm_resource>
          <lrm_resource id="disk" class="ocf" provider="linbit" type="drbd">
            <lrm_rsc_op id="disk_last_0" operation_key="disk_promote_0" operation="promote" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="5:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;5:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db2" call-id="5" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="2e0adef638cd8c77f19e5ebccd18023a"/>
            <lrm_rsc_op id="disk_post_notify_start_0" operation_key="disk_notify_0" operation="notify" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="3:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;3:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db2" call-id="3" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="2e0adef638cd8c77f19e5ebccd18023a"/>
            <lrm_rsc_op id="disk_pre_notify_promote_0" operation_key="disk_notify_0" operation="notify" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="4:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;4:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db2" call-id="4" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="2e0adef638cd8c77f19e5ebccd18023a"/>
            <lrm_rsc_op id="disk_post_notify_promote_0" operation_key="disk_notify_0" operation="notify" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="6:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;6:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db2" call-id="6" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="2e0adef638cd8c77f19e5ebccd18023a"/>
            <lrm_rsc_op id="disk_monitor_29000" operation_key="disk_monitor_29000" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="7:-1:8:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:8;7:-1:8:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="db2" call-id="7" rc-code="8" op-status="0" interval="29000" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="ab5d532ca404fc99d4c33a34b75fbbae"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="witness" uname="witness" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="witness">
        <instance_attributes id="status-witness">
          <nvpair id="assumed-witness-master-disk" name="master-disk" value="1"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="witness">
        <lrm_resources>
          <lrm_resource id="fence" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence_last_0" operation_key="fence_monitor_0" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="witness" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="reports" class="systemd" type="reports">
            <lrm_rsc_op id="reports_last_0" operation_key="reports_start_0" operation="start" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="witness" call-id="2" rc-code="0" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
            <lrm_rsc_op id="reports_monitor_60000" operation_key="reports_monitor_60000" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="3:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;3:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="witness" call-id="3" rc-code="0" op-status="0" interval="60000" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="4811cef7f7f94e3a35a70be7916cb2fd"/>
          </lrm_resource>
          <lrm_resource id="filesystem" class="ocf" provider="heartbeat" type="Filesystem">
            <lrm_rsc_op id="filesystem_last_0" operation_key="filesystem_monitor_0" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="witness" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="fd3d950972c62deaacbb3b545d9a515c"/>
          </lrm_resource>
          <lrm_resource id="address" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="address_last_0" operation_key="address_monitor_0" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="witness" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="9540a9c69cbe6bd9523b0a891f660c23"/>
          </lrm_resource>
          <lrm_resource id="postgres" class="ocf" provider="heartbeat" type="pgsql">
            <lrm_rsc_op id="postgres_last_0" operation_key="postgres_monitor_0" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="witness" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="disk" class="ocf" provider="linbit" type="drbd">
            <lrm_rsc_op id="disk_last_0" operation_key="disk_monitor_0" operation="monitor" crm-debug-origin="crm_simulate" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" exit-reason="" on_node="witness" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1798210267" exec-time="0" queue-time="0" op-digest="2e0adef638cd8c77f19e5ebccd18023a"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
  </status>
</cib>
