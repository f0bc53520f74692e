package dataspace

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"mescla/engine/lazy"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

var (
	objectName = lazy.Regexp(`^[\pL_][\pL\pN_]*$`)
	spaceName  = lazy.Regexp(`^[\pL\pN_]([\pL\pN_ -]*[\pL\pN_])?$`)
)

// CheckObjectName returns why a text cannot name a DLO or a DMO, or nil.
func CheckObjectName(name string) error {
	if !objectName().MatchString(name) || utf8.RuneCountInString(name) > 100 {
		return fmt.Errorf("%q cannot name a data object. Use up to 100 letters, digits and underscores, and begin with a letter.", name)
	}
	return nil
}

// checkEach rejects a repeated name, and else returns the first error of check.
func checkEach[T named](what string, items []T, check func(T) error) error {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		key := strings.ToLower(item.name())
		if seen[key] {
			return fmt.Errorf("there is already a %s %q. Each name can be used once.", what, item.name())
		} else if err := check(item); err != nil {
			return err
		}
		seen[key] = true
	}
	return nil
}

type nameSet map[string]bool

func setOf[T named](items []T) nameSet {
	set := make(nameSet, len(items))
	for _, item := range items {
		set[strings.ToLower(item.name())] = true
	}
	return set
}

func (s nameSet) has(name string) bool { return s[strings.ToLower(name)] }

func within(owner string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", owner, err)
	}
	return nil
}

// Check returns the first thing that is wrong with the catalogue in itself. Filters and fields are checked when they are read.
func (c *Catalog) Check() error {
	lakes := setOf(c.LakeObjects)
	return cmp.Or(
		checkEach("DLO", c.LakeObjects, func(o LakeObject) error {
			return cmp.Or(CheckObjectName(o.Name), within("the DLO "+o.Name, o.check()))
		}),
		checkEach("space", c.Spaces, func(s Space) error {
			if !spaceName().MatchString(s.Name) || utf8.RuneCountInString(s.Name) > 64 {
				return fmt.Errorf("%q cannot name a space. Use up to 64 letters, digits, underscores, hyphens and spaces.", s.Name)
			}
			return within("the space "+s.Name, c.checkSpace(&s, lakes))
		}),
	)
}

func (l Location) check() error {
	switch {
	case l.Connection == "" || l.Table == "":
		return errors.New("it needs a connection and a table.")
	case l.IsOutput() != (l.Mark != ""):
		return errors.New("made_by and mark go together. Leave both as a run set them, or remove both.")
	}
	_, err := schema.ParseTableName(l.Table)
	return err
}

func (c *Catalog) checkSpace(s *Space, lakes nameSet) error {
	if _, err := time.LoadLocation(s.TimeZone); err != nil || s.TimeZone == "Local" {
		return fmt.Errorf("%q is not a time zone. Use a name such as Europe/Berlin.", s.TimeZone)
	}
	members := setOf(s.Members)
	return cmp.Or(
		checkEach("member", s.Members, func(m Member) (err error) {
			if !lakes.has(m.Object) {
				_, err = c.Lake(m.Object)
			}
			return err
		}),
		checkEach("DMO", s.ModelObjects, func(o ModelObject) error {
			if lakes.has(o.Name) {
				return fmt.Errorf("a DLO and a DMO are both named %s. Rename one.", o.Name)
			}
			return cmp.Or(CheckObjectName(o.Name), within("the DMO "+o.Name, s.checkModel(o, members)))
		}),
	)
}

func (s *Space) checkModel(o ModelObject, members nameSet) error {
	switch located := o.Location != (Location{}); {
	case located && (!o.IsOutput() || len(o.Columns)+len(o.Mappings) > 0):
		return errors.New("only a transform's output has a table, and that has no columns or mappings. Remove one or the other.")
	case located:
		return o.check()
	case len(o.Columns) == 0:
		return errors.New("it has no field. Add one.")
	}
	fields := setOf(o.Columns)
	return cmp.Or(checkEach("field", o.Columns, Column.check), checkEach("mapping of", o.Mappings, func(m Mapping) error {
		if !members.has(m.Object) {
			return s.Lacks(m.Object)
		} else if len(m.Fields) == 0 {
			return fmt.Errorf("the mapping of %s fills no field. Map one, or remove the mapping.", m.Object)
		}
		return checkEach("source for", m.Fields, func(f Field) error {
			if !fields.has(f.Target) {
				return fmt.Errorf("%s is mapped onto %q, which is not one of its fields. Add the field, or correct the mapping.", m.Object, f.Target)
			} else if f.Source == "" {
				return fmt.Errorf("the mapping of %s has no source for %q. Choose one, or leave the field out.", m.Object, f.Target)
			}
			return nil
		})
	}))
}

func (c Column) check() error {
	if strings.TrimSpace(c.Name) == "" || strings.ContainsRune(c.Name, 0) || strings.HasPrefix(strings.ToLower(c.Name), relation.Reserved) {
		return fmt.Errorf("%q cannot name a field. Rename it.", c.Name)
	}
	_, err := schema.ParseType(c.Type)
	return within("the field "+c.Name, err)
}
