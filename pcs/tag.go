package pcs

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

func tagVerbs() []verb {
	return []verb{
		does("create", func(cfg *config, c *command) {
			tag := &model.Tag{ID: cfg.newID(c, c.next("an ID"))}
			for _, w := range c.rest("a resource") {
				tag.Members = append(without(tag.Members, w.text), cfg.resourceNamed(w).id)
			}
			cfg.tags = append(cfg.tags, tag)
		}),
		does("update", (*config).updateTag),
		does("delete remove", func(cfg *config, c *command) {
			for _, w := range c.rest("a tag") {
				cfg.removeTag(cfg.tagNamed(w))
			}
		}),
		idle(displays),
	}
}

func (cfg *config) tag(id string) *model.Tag {
	if i := slices.IndexFunc(cfg.tags, func(t *model.Tag) bool { return t.ID == id }); i >= 0 {
		return cfg.tags[i]
	}
	return nil
}

func (cfg *config) tagNamed(w word) *model.Tag {
	tag := cfg.tag(w.text)
	if tag == nil {
		failUnknown(cfg, w, "tag", cfg.ids.taken)
	}
	return tag
}

func (cfg *config) updateTag(c *command) {
	tag := cfg.tagNamed(c.next("a tag"))
	var added []string
	for ok := true; ok; ok = c.more() {
		adding := c.expect("add", "remove") == "add"
		for ok := true; ok; ok = c.atName("add", "remove") {
			id := cfg.resourceNamed(c.next("a resource")).id
			tag.Members, added = without(tag.Members, id), without(added, id)
			if adding {
				added = append(added, id)
			}
		}
	}
	at := len(tag.Members)
	for offset, side := range []string{"--before", "--after"} {
		if sibling, ok := c.flags[side]; ok {
			at = slices.Index(tag.Members, sibling.text)
			if at < 0 {
				c.failf(sibling.word, "%q is not in the tag %s", sibling.text, tag.ID)
			}
			at += offset
		}
	}
	tag.Members = slices.Insert(tag.Members, at, added...)
	if len(tag.Members) == 0 {
		cfg.removeTag(tag)
	}
}

// untag takes a resource out of a tag, which goes if that leaves it empty.
func (cfg *config) untag(tag *model.Tag, id string) {
	tag.Members = without(tag.Members, id)
	if len(tag.Members) == 0 {
		cfg.removeTag(tag)
	}
}

func (cfg *config) removeTag(tag *model.Tag) {
	cfg.tags = without(cfg.tags, tag)
	cfg.ids.release(tag.ID)
	cfg.unconstrain(tag.ID)
}

// without removes v from list, in place.
func without[T comparable](list []T, v T) []T {
	return slices.DeleteFunc(list, func(item T) bool { return item == v })
}
