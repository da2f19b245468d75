package cli

import (
	"errors"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/rollout"
)

// ansibleFlags are those of ansible-playbook, so that an operator's command line can be
// tried as it is.
type ansibleFlags struct {
	inventories, extraVars []string
	options                rollout.Options
}

func (f *ansibleFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVarP(&f.inventories, "inventory", "i", nil, "read hosts from an INI or YAML `FILE`, a folder of them, or a list with commas")
	flags.StringArrayVarP(&f.extraVars, "extra-vars", "e", nil, "set a variable, as `NAME=VALUE`, JSON or @FILE")
	flags.StringVarP(&f.options.Limit, "limit", "l", "", "keep only the hosts that match `PATTERN`, or that @FILE lists")
	flags.Var((*tagList)(&f.options.Tags), "tags", "run only the tasks with one of these `TAGS`; -t means this too, unless a date follows")
	flags.Var((*tagList)(&f.options.SkipTags), "skip-tags", "leave out the tasks with one of these `TAGS`")
	flags.StringVar(&f.options.StartAtTask, "start-at-task", "", "leave out the tasks before the one called `NAME`")
	flags.BoolVar(&f.options.ForceHandlers, "force-handlers", false, "run handlers even on hosts that fail")
	flags.BoolVarP(&f.options.Check, "check", "C", false, "predict a run in check mode")
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "inventory-file" {
			name = "inventory"
		}
		return pflag.NormalizedName(name)
	})
	registerIdle(flags)
}

// registerIdle accepts the options that say how to reach the hosts, or what to print.
// They change no prediction, and no file that they name is opened.
func registerIdle(flags *pflag.FlagSet) {
	const (
		switches = "become,b ask-become-pass,K ask-pass,k ask-vault-password,J ask-vault-pass diff,D verbose,v flush-cache"
		valued   = `become-user become-method become-password-file become-pass-file user,u connection,c timeout,T forks,f
			private-key key-file connection-password-file conn-pass-file vault-id vault-password-file vault-pass-file
			module-path,M ssh-common-args ssh-extra-args sftp-extra-args scp-extra-args`
	)
	for option := range strings.FieldsSeq(switches) {
		name, letter, _ := strings.Cut(option, ",")
		flags.BoolP(name, letter, false, "changes nothing")
		flags.Lookup(name).Hidden = true
	}
	for option := range strings.FieldsSeq(valued) {
		name, letter, _ := strings.Cut(option, ",")
		flags.StringP(name, letter, "", "changes nothing")
		flags.Lookup(name).Hidden = true
	}
}

// tagList is a flag that may be repeated, and takes names with commas between them.
type tagList []string

func (t *tagList) String() string { return strings.Join(*t, ",") }
func (t *tagList) Type() string   { return "strings" }

func (t *tagList) Set(text string) error {
	if strings.Trim(text, ", ") == "" {
		return errors.New("expected the name of a tag")
	}
	for tag := range strings.SplitSeq(text, ",") {
		*t = append(*t, strings.TrimSpace(tag))
	}
	return nil
}

// dateOrTags is the value of -t, which Pacemaker's tools give to the date and Ansible
// to tags. A date starts with its year.
type dateOrTags struct {
	pflag.Value
	tags *tagList
}

func (v dateOrTags) Set(text string) error {
	const year = len("2006")
	if len(text)-len(strings.TrimLeftFunc(text, unicode.IsDigit)) >= year {
		return v.Value.Set(text)
	}
	return v.tags.Set(text)
}
