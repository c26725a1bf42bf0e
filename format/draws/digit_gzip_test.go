package draws

import (
	"bytes"
	"compress/gzip"
	"io"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom/internal/testing/testkit"
)

func TestDigitGzipTakesAnyBytes(t *testing.T) {
	packers := []*digitGzip{newDigitGzip(','), newDigitGzip('\t')}
	testkit.Property(t, func(t *rapid.T) {
		packer := packers[rapid.IntRange(0, 1).Draw(t, "separator")]
		var text, file []byte
		for _, member := range rapid.SliceOfN(rapid.SliceOf(rapid.Byte()), 1, 4).Draw(t, "members") {
			text, file = append(text, member...), append(file, packer.pack(nil, member)...)
		}
		reader, err := gzip.NewReader(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(reader); err != nil || !bytes.Equal(got, text) {
			t.Fatalf("got %q: %v", got, err)
		}
	})
}

func TestDigitGzipHalvesNumbers(t *testing.T) {
	text := bytes.Repeat([]byte("-3.141592653589793,0,271.82818284590451,"), 1000)
	if size := len(newDigitGzip(',').pack(nil, text)); size > len(text)/2 {
		t.Errorf("%d bytes became %d", len(text), size)
	}
}
