package input_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fileio/input"
)

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return packed.String()
}

func file(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func readText(r io.Reader) ([]byte, error) { return io.ReadAll(input.Text(r)) }

func TestExtension(t *testing.T) {
	for path, want := range map[string]string{
		"model.xml": ".xml", "v1.2/MODEL.Json.GZ": ".json", "model.gz": "", "v1.2/model": "",
	} {
		if got := input.Extension(path); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestWaysOfSavingOneText(t *testing.T) {
	for name, content := range map[string]string{
		"plain.txt":     "aé",
		"marked.txt":    "\ufeffaé",
		"little.txt":    "\xff\xfea\x00\xe9\x00",
		"big.txt":       "\xfe\xff\x00a\x00\xe9",
		"packed.txt.GZ": gzipped("\ufeffaé"),
		"joined.txt.gz": gzipped("a") + gzipped("é"),
		// Browsers inflate a download and keep its name, and servers do the reverse.
		"inflated.txt.gz": "aé",
		"packed.txt":      gzipped("aé"),
	} {
		if got, err := input.Read(file(t, name, content), readText); err != nil || string(got) != "aé" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestFailuresNameTheFileOnce(t *testing.T) {
	whole := gzipped("some text")
	for path, words := range map[string]string{
		filepath.Join(t.TempDir(), "missing.txt"): "",
		t.TempDir():                   "",
		file(t, "stub.gz", whole[:4]): "damaged or cut short",
		file(t, "cut.gz", whole[:15]): "damaged or cut short",
		file(t, "flipped.gz", whole[:len(whole)-8]+"12345678"): "damaged or cut short",
	} {
		_, err := input.Read(path, readText)
		if !errors.Is(err, carom.ErrInvalid) || strings.Count(err.Error(), path) != 1 || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

// A reader may stop at its format's last line, before the checksum.
func TestDamageIsFoundPastWhatIsParsed(t *testing.T) {
	whole := gzipped(strings.Repeat("some text", 1e5))
	_, err := input.Read(file(t, "a.gz", whole[:len(whole)-8]+"12345678"), func(r io.Reader) (int, error) {
		return r.Read(make([]byte, 4))
	})
	if !errors.Is(err, carom.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestLimit(t *testing.T) {
	if n, err := io.Copy(io.Discard, input.Limit(io.LimitReader(endless{}, input.MaxBytes))); n != input.MaxBytes || err != nil {
		t.Errorf("at the limit: got %d bytes and %v", n, err)
	}
	if _, err := io.Copy(io.Discard, input.Limit(endless{})); !errors.Is(err, input.ErrTooLarge) {
		t.Errorf("past the limit: got %v", err)
	}
}

func TestUndecodableBytesNameTheirLine(t *testing.T) {
	for content, line := range map[string]string{
		"a\nb\nh\xe4r": "line 3 ", "a\r\n\xff": "line 2 ", "\ufeffa\rb\r\r\xc3": "line 4 ", "1\x002\x00": "line 1 ",
		strings.Repeat("é\n", 9999) + "\xe9\n": "line 10000 ",
	} {
		if _, err := io.ReadAll(input.Text(strings.NewReader(content))); err == nil || !strings.HasPrefix(err.Error(), line) {
			t.Errorf("%.20q: got %v, want %s", content, err, line)
		}
	}
}
