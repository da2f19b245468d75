package crmsh

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/corosync"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// The commands that set up membership: Corosync, its quorum device, and SBD.

// membership is what they have said. A listing says nothing of it, and so leaves it alone.
type membership struct {
	corosync.Setup
	// initialized is the place of the command that set up SBD along with the cluster.
	initialized position
}

func isMembershipCommand(words []word) bool {
	return len(words) > 1 && pasted.IsOneOf(words[0].text+"/"+words[1].text, "cluster/init corosync/set sbd/configure") ||
		len(words) > 2 && words[0].text == "cluster" && words[1].text == "remove" && words[2].text == "--qdevice"
}

func (s *session) membershipCommand(words []word) error {
	switch args := words[2:]; words[1].text {
	case "init":
		return s.initialize(words[0].at, args)
	case "remove":
		s.membership.RemoveDevice()
	case "set":
		if len(args) < 2 {
			return problemAt(words[1].at, "set needs a key, such as totem.token, and a value")
		}
		return s.setCorosync(args[0].text, args[1])
	default:
		s.configureSBD(args)
	}
	return nil
}

func (s *session) setCorosync(key string, w word) error {
	if err := s.membership.Set(key, w.text); err != nil {
		return problemAt(w.at, "%s %v", key, err)
	}
	return nil
}

// initialize runs "cluster init", for the whole cluster or for one stage.
func (s *session) initialize(at position, args []word) error {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.BoolP("yes", "y", false, "")
	flags.BoolP("unicast", "u", false, "")
	disks := flags.StringArrayP("sbd-device", "s", nil, "")
	diskless := flags.BoolP("enable-sbd", "S", false, "")
	nodes := flags.StringArrayP("node", "N", nil, "")
	arbiter := flags.String("qnetd-hostname", "", "")
	algorithm := flags.String("qdevice-algo", string(model.FiftyFiftySplit), "")
	tieBreaker := flags.String("qdevice-tie-breaker", "lowest", "")
	var texts []string
	for _, w := range args {
		texts = append(texts, w.text)
	}
	if err := flags.Parse(texts); err != nil {
		return problemAt(at, "%v", err)
	}

	if flags.NArg() == 0 {
		s.membership.Create(corosync.Crm, s.Position(at))
	}
	for _, name := range strings.Fields(strings.Join(*nodes, " ")) {
		name = name[strings.IndexByte(name, '@')+1:]
		if s.fragment && s.nodesByName[name] == nil {
			if _, err := s.assumeNode(word{name, at}); err != nil {
				return err
			}
		}
	}
	if *diskless || len(*disks) > 0 {
		paths := strings.FieldsFunc(strings.Join(*disks, ";"), func(r rune) bool { return r == ';' })
		s.membership.SetSBD(&model.SBD{Disks: len(paths)})
		s.membership.initialized = at
	}
	if *arbiter == "" {
		return nil
	}
	return cmp.Or(
		s.setCorosync("quorum.device.model", word{"net", at}),
		s.setCorosync("quorum.device.net.algorithm", word{*algorithm, at}),
		s.setCorosync("quorum.device.net.tie_breaker", word{*tieBreaker, at}),
	)
}

func (s *session) configureSBD(args []word) {
	for _, w := range args {
		text, found := strings.CutPrefix(w.text, "watchdog-timeout=")
		timeout, valid := value.Duration(text)
		if sbd := s.membership.SBD(); found && valid && sbd != nil {
			s.membership.SetSBD(&model.SBD{Disks: sbd.Disks, WatchdogTimeout: timeout})
		}
	}
}

// addSBDFencing adds what "cluster init" configures for SBD, unless the text has it.
func (c *config) addSBDFencing(m *membership) error {
	at, sbd := m.initialized, m.Result(nil)
	if at == 0 {
		return nil
	}
	options := newElement("cluster_property_set", at, "id", "cib-bootstrap-options")
	isSet := func(name string) bool {
		known := c.byID[options.ID()]
		return known != nil && slices.ContainsFunc(known.Children, func(pair *element) bool { return pair.Get("name") == name })
	}
	option := func(name, value string) {
		if !isSet(name) {
			options.Add(newElement("nvpair", at, "name", name, "value", value))
		}
	}
	option("have-watchdog", "true")
	if sbd.SBD.Disks == 0 {
		option("stonith-watchdog-timeout", strconv.FormatInt(2*value.Seconds(sbd.SBD.WatchdogTimeout), 10))
	}
	if err := c.create(options); err != nil {
		return err
	}

	const id = "stonith-sbd"
	for _, e := range c.byID {
		if e.ID() == id || pasted.IsOneOf(e.Get("type"), "fence_sbd external/sbd") {
			return nil
		}
	}
	if sbd.SBD.Disks == 0 {
		return nil
	}
	device := newElement("primitive", at, "id", id, "class", "stonith", "type", "fence_sbd")
	if len(c.nodesByID) == 2 && sbd.Device == nil {
		c.setPair(device, "instance_attributes", "pcmk_delay_max", "30s", at)
	}
	c.Assumef(model.AssumedFencing, []string{id}, "line %d made the fence device %s, as the crm shell does", at.Line(), id)
	return c.create(device)
}
