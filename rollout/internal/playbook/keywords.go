package playbook

import "strings"

// commonKeywords are those of plays, blocks, roles and tasks alike.
const commonKeywords = `any_errors_fatal become become_exe become_flags become_method become_user
	check_mode collections connection debugger diff environment ignore_errors ignore_unreachable
	module_defaults name no_log port remote_user run_once tags throttle timeout vars `

const innerKeywords = commonKeywords + "delegate_facts delegate_to when "

// The keywords that each kind of entry takes.
var (
	playKeywords = strings.Fields(commonKeywords + `fact_path force_handlers gather_facts gather_subset
		gather_timeout handlers hosts max_fail_percentage order post_tasks pre_tasks roles serial strategy
		tasks user validate_argspec vars_files vars_prompt`)
	roleKeywords  = strings.Fields(innerKeywords + "role")
	blockKeywords = strings.Fields(innerKeywords + "always block notify rescue")
	taskKeywords  = strings.Fields(innerKeywords + `action args async async_val changed_when delay failed_when listen
		local_action loop loop_control loop_with notify poll register retries until`)
	includeKeywords = strings.Fields(`action args collections debugger ignore_errors listen loop loop_control loop_with
		name no_log register run_once tags timeout vars when`)
	// oldKeywords are those that Ansible has dropped.
	oldKeywords = strings.Fields("accelerate always_run static su su_user sudo sudo_user")
)

// kinds gives that of each module which has its own.
var kinds = map[string]Kind{
	"pause": Pause, "add_host": AddHost, "group_by": GroupBy, "set_fact": SetFact, "include_vars": IncludeVars,
	"fail": Fail, "assert": Assert, "include_tasks": IncludeTasks, "include_role": IncludeRole, "meta": Meta,
}
