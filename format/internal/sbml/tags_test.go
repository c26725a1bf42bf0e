package sbml

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// outline lists the name and id of each element, and "/" at its end.
func (t *tags) outline() (events []string) {
	for name := range t.children {
		events = append(events, name+" "+t.attribute("id"))
		events = append(append(events, t.outline()...), "/")
	}
	return events
}

// standardOutline is outline by encoding/xml.
func standardOutline(content string) (events []string, ok bool) {
	for decoder := xml.NewDecoder(strings.NewReader(content)); ; {
		token, err := decoder.Token()
		if err != nil {
			return events, errors.Is(err, io.EOF)
		}
		switch token := token.(type) {
		case xml.StartElement:
			ids := slices.DeleteFunc(token.Attr, func(a xml.Attr) bool { return a.Name.Local != "id" })
			event := token.Name.Local + " " + append(ids, xml.Attr{})[0].Value
			// Forms that SBML's names and ids cannot have are no part of the comparison.
			if strings.Contains(token.Name.Local, ":") || strings.Contains(content, " :") || strings.ContainsFunc(event, unicode.IsControl) {
				return nil, false
			}
			events = append(events, event)
		case xml.EndElement:
			events = append(events, "/")
		case xml.Directive:
			return nil, false
		}
	}
}

func FuzzTagsAgreeWithEncodingXML(f *testing.F) {
	f.Add(`<?xml version="1.0"?><a note='">' x:id = "1&amp;&#65;"><!-- <b> --><![CDATA[<c>]]><x:d
	id='2'/>text<e></e ></a>`)
	f.Fuzz(func(t *testing.T, content string) {
		walker := newTags(strings.NewReader(content))
		got := walker.outline()
		if want, ok := standardOutline(content); ok && (walker.err != nil || !slices.Equal(got, want)) {
			t.Errorf("got %q (%v), want %q", got, walker.err, want)
		}
	})
}
