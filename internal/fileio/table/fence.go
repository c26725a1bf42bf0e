package table

import (
	"errors"
	"strings"
)

// ErrFence is for a line that came along with text pasted from Markdown, and would pass for a name.
var ErrFence = errors.New("this line is a Markdown fence: remove it")

// IsFence reports whether a line's first word opens or closes a block of Markdown.
func IsFence(word string) bool { return strings.HasPrefix(word, "```") }
