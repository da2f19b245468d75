package model

import (
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

// scanner reads the tokens of a JSON text. It takes plain strings, whole numbers and
// truth values itself, since a status has a million of them and [json.Decoder] needs a
// microsecond for each. All else is left to that.
type scanner struct {
	text string
	at   int
}

var errSyntax = errors.New("not valid JSON")

// next skips white space, and returns the offset of what follows.
func (s *scanner) next() int {
	at := s.at
	for at < len(s.text) && (s.text[at] == ' ' || s.text[at] == '\n' || s.text[at] == '\t' || s.text[at] == '\r') {
		at++
	}
	s.at = at
	return at
}

// take consumes a bracket or a separator, and reports whether that came next.
func (s *scanner) take(mark byte) bool {
	if at := s.next(); at == len(s.text) || s.text[at] != mark {
		return false
	}
	s.at++
	return true
}

// takeWord is like take, for true, false or null.
func (s *scanner) takeWord(word string) bool {
	if !strings.HasPrefix(s.text[s.next():], word) {
		return false
	}
	s.at += len(word)
	return true
}

// takeString consumes a string that is in ASCII and has no escapes, if one comes next.
func (s *scanner) takeString() (text string, ok bool) {
	rest := s.text[s.next():]
	if !strings.HasPrefix(rest, `"`) {
		return "", false
	}
	for i := 1; i < len(rest); i++ {
		switch c := rest[i]; {
		case c == '"':
			s.at += i + 1
			return rest[1:i], true
		case c == '\\', c < ' ', c >= utf8.RuneSelf:
			return "", false
		}
	}
	return "", false
}

// takeInteger consumes a whole number that fits in some bits, if one comes next.
func (s *scanner) takeInteger(bits int) (n int64, ok bool) {
	rest := s.text[s.next():]
	first := len(rest) - len(strings.TrimPrefix(rest, "-"))
	end := first
	for end < len(rest) && '0' <= rest[end] && rest[end] <= '9' {
		end++
	}
	goesOn := end < len(rest) && (rest[end] == '.' || rest[end] == 'e' || rest[end] == 'E')
	if goesOn || end > first+1 && rest[first] == '0' {
		return 0, false
	}
	n, err := strconv.ParseInt(rest[:end], 10, bits)
	if err != nil {
		return 0, false
	}
	s.at += end
	return n, true
}

// scalar reads the next value into v, which is no struct, slice or pointer.
func (s *scanner) scalar(v reflect.Value) error {
	switch {
	case v.Kind() == reflect.String:
		if text, ok := s.takeString(); ok {
			v.SetString(text)
			return nil
		}
	case v.CanInt():
		if n, ok := s.takeInteger(v.Type().Bits()); ok {
			v.SetInt(n)
			return nil
		}
	case v.Kind() == reflect.Bool:
		if ok := s.takeWord("true"); ok {
			v.SetBool(true)
			return nil
		}
	}
	general := json.NewDecoder(strings.NewReader(s.text[s.at:]))
	err := general.Decode(v.Addr().Interface())
	s.at += int(general.InputOffset())
	return err
}

// key reads the key of a field, and the colon after it.
func (s *scanner) key() (string, error) {
	key, plain := s.takeString()
	if !plain {
		var escaped string
		if !strings.HasPrefix(s.text[s.at:], `"`) {
			return "", errSyntax
		}
		if err := s.scalar(reflect.ValueOf(&escaped).Elem()); err != nil {
			return "", err
		}
		key = escaped
	}
	if ok := s.take(':'); !ok {
		return "", errSyntax
	}
	return key, nil
}

// more reports whether a list or an object that has had some items has another. It
// consumes the comma or the closing bracket.
func (s *scanner) more(had int, closing byte) (bool, error) {
	if closed := s.take(closing); closed {
		return false, nil
	}
	if had == 0 {
		return true, nil
	}
	if separated := s.take(','); !separated {
		return false, errSyntax
	}
	return true, nil
}
