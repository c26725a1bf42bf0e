package replications

import (
	"bytes"
	"fmt"
	"strings"
)

// checkWhole refuses a text whose last line was cut short, as a full disk leaves it: it
// has no end, and fewer cells than both the header and the line before.
func checkWhole(text []byte, header string) error {
	rest, last := cutLastLine(text)
	_, previous := cutLastLine(bytes.TrimRight(rest, "\r\n"))
	if strings.TrimSpace(last) == "" || strings.HasPrefix(last, remarkMark) {
		return nil
	}
	for _, separator := range ",;\t" {
		if full := separators(header, separator); separators(last, separator) < full && separators(previous, separator) == full {
			return fmt.Errorf("the last line, %.80q, is cut short: remove it or, if it is whole, end it with a line break", last)
		}
	}
	return nil
}

func cutLastLine(text []byte) (rest []byte, last string) {
	end := bytes.LastIndexAny(text, "\r\n") + 1
	return text[:end], string(text[end:])
}

// separators counts those that are not in quotes.
func separators(line string, separator rune) (count int) {
	for k, part := range strings.Split(line, `"`) {
		if k%2 == 0 {
			count += strings.Count(part, string(separator))
		}
	}
	return count
}

// aroundRows returns the header, which is on the given line, and the titles and comments.
func aroundRows(text []byte, headerLine int) (header string, remarks []string) {
	number := 0
	for line := range strings.Lines(unixLines.Replace(string(text))) {
		line = strings.TrimRight(line, "\n")
		switch number++; {
		case number == headerLine:
			header = line
		case strings.Trim(line, ",;\t ") == "" || strings.HasPrefix(strings.ToLower(line), "sep="):
		case number < headerLine || strings.HasPrefix(line, remarkMark):
			remarks = append(remarks, line)
		}
	}
	return header, remarks
}

var unixLines = strings.NewReplacer("\r\n", "\n", "\r", "\n")
