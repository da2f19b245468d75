package playbook

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/inventory"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// Errorf returns an error at the setting.
func (s *Setting) Errorf(format string, args ...any) error {
	return &model.ReadError{Position: s.Position, Err: fmt.Errorf(format, args...)}
}

// check finds the mistakes in those of a play's keywords that have no template, even
// if the run never comes to it.
func (p *Play) check() error {
	for _, s := range []*Setting{p.Hosts, p.Order, p.Serial, p.MaxFail} {
		if s == nil || !jinja.IsPlain(s.Raw) {
			continue
		}
		var err error
		switch s {
		case p.Hosts:
			_, err = ParseHosts(s.Raw)
		case p.Order:
			_, err = ParseOrder(s.Raw)
		case p.Serial:
			_, err = ParseSerial(s.Raw)
		case p.MaxFail:
			_, err = ParsePercentage(s.Raw)
		}
		if err != nil {
			return s.Errorf("%w", err)
		}
	}
	return nil
}

// scalars returns the texts of a value or of a list's items.
func scalars(v jinja.Value, key, wanted string) ([]string, error) {
	list, isList := v.(jinja.List)
	if !isList {
		text, ok := jinja.Text(v)
		if !ok {
			return nil, fmt.Errorf("%s must be a %s or a list of them; a template needs quotes around it", key, wanted)
		}
		return []string{text}, nil
	}
	var all []string
	for _, item := range list {
		texts, err := scalars(item, key, wanted)
		if err != nil {
			return nil, err
		}
		all = append(all, texts...)
	}
	return all, nil
}

// ParseHosts reads the value of "hosts".
func ParseHosts(v jinja.Value) (inventory.Pattern, error) {
	if v == nil {
		return nil, nil
	}
	texts, err := scalars(v, "hosts", "pattern")
	return inventory.ParsePattern(texts...), err
}

// Order rearranges a play's hosts.
type Order string

// The orders.
const (
	InventoryOrder   Order = "inventory"
	ReverseInventory Order = "reverse_inventory"
	Sorted           Order = "sorted"
	ReverseSorted    Order = "reverse_sorted"
	Shuffle          Order = "shuffle"
)

// ParseOrder reads the value of "order".
func ParseOrder(v jinja.Value) (Order, error) {
	orders := []string{string(InventoryOrder), string(ReverseInventory), string(Sorted), string(ReverseSorted), string(Shuffle)}
	text := jinja.Draft(v)
	if !slices.Contains(orders, text) {
		return "", fmt.Errorf("order must be one of %s, not %.60q%s", strings.Join(orders, ", "), text, suggest.Hint(text, orders))
	}
	return Order(text), nil
}

// ParseSerial reads the value of "serial".
func ParseSerial(v jinja.Value) (Serial, error) {
	var serial Serial
	for _, item := range jinja.AsList(v) {
		if number, ok := item.(jinja.Float); ok {
			item = jinja.Int(min(max(number, math.MinInt32), math.MaxInt32))
		}
		texts, err := scalars(item, "serial", "size")
		if err != nil {
			return nil, err
		}
		for _, text := range texts {
			size, err := ParseSize(text)
			if err != nil {
				return nil, err
			}
			serial = append(serial, size)
		}
	}
	return serial, nil
}

// ParsePercentage reads the value of "max_fail_percentage".
func ParsePercentage(v jinja.Value) (float64, error) {
	text := jinja.Draft(v)
	percentage, err := strconv.ParseFloat(strings.TrimSpace(strings.ReplaceAll(text, "%", "")), 64)
	if err != nil || math.IsNaN(percentage) {
		return 0, fmt.Errorf("max_fail_percentage must be a number such as 30 or 12.5, not %.60q", text)
	}
	return percentage, nil
}
