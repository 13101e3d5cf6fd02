package text

import (
	"fmt"
	"strings"
)

// Words returns the names and numbers in s.
func Words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r < 0x80 && !IsWordByte(byte(r)) })
}

// FirstFew lists at most so many names, and counts the rest.
func FirstFew(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
