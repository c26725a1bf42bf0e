package cobra

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/format/internal/text"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/polytope"
)

// jsonReader decodes one entry at a time.
type jsonReader struct {
	*network
	decoder *json.Decoder
	pieces  *text.Pieces
}

// ReadJSON reads a COBRA JSON document.
func ReadJSON(r io.Reader) (*polytope.System, error) {
	content, stop := text.Ahead(&pythonConstants{source: input.Text(r)})
	defer stop()
	pieces := &text.Pieces{Source: content}
	d := jsonReader{newNetwork(), json.NewDecoder(pieces), pieces}
	if err := d.document(); err != nil {
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("the file ends before the model does")
		}
		return nil, fmt.Errorf("after byte %d: %w", d.decoder.InputOffset(), err)
	}
	return d.finish()
}

func (d jsonReader) document() error {
	if err := d.each('{', "a COBRA model", func(int) error { return d.field() }); err != nil {
		return err
	}
	if _, err := d.decoder.Token(); !errors.Is(err, io.EOF) {
		return cmp.Or(err, errors.New("there is more after the end of the model"))
	}
	return nil
}

// each calls read for every member, counted from 1, of the list or object that comes next.
func (d jsonReader) each(open json.Delim, what string, read func(count int) error) error {
	if token, err := d.decoder.Token(); err != nil || token != open {
		return cmp.Or(err, fmt.Errorf("%s must start with %v", what, open))
	}
	for count := 1; d.decoder.More(); count++ {
		d.pieces.Next()
		d.Limit(count, model.MaxVariables, "entries in "+what)
		if err := cmp.Or(read(count), d.Err()); err != nil {
			return err
		}
	}
	_, err := d.decoder.Token()
	return err
}

func (d jsonReader) field() error {
	key, err := d.decoder.Token()
	if err != nil {
		return err
	}
	switch key {
	case "reactions":
		return decodeList(d, "reaction", d.addReaction)
	case "metabolites":
		return decodeList(d, "metabolite", d.addMetabolite)
	case "genes":
		return decodeList(d, "gene", d.addGene)
	case "id":
		return d.decoder.Decode(&d.Name)
	case "enzyme_constraint":
		return d.decoder.Decode(&d.pool)
	case "user_defined_constraints", "constraints":
		return d.each('[', "the constraints", func(int) error { return unsupported(fmt.Sprint(key)) })
	}
	return d.decoder.Decode(new(json.RawMessage))
}

func decodeList[T any](d jsonReader, kind string, add func(T) error) error {
	return d.each('[', `"`+kind+`s"`, func(count int) error {
		var entry T
		if err := d.decoder.Decode(&entry); err != nil {
			return fmt.Errorf("%s %d: %w", kind, count, err)
		}
		return add(entry)
	})
}
