package pasted

import "strings"

// IsOneOf reports whether a word is in a list that has single blanks between its words.
func IsOneOf(word, list string) bool {
	for candidate := range strings.SplitSeq(list, " ") {
		if word == candidate {
			return true
		}
	}
	return false
}

// CutWord returns the first word of a text, and the rest without leading blanks.
func CutWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, blanks)
	if end := strings.IndexAny(text, blanks); end >= 0 {
		return text[:end], strings.TrimLeft(text[end:], blanks)
	}
	return text, ""
}
