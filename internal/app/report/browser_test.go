package report_test

import (
	"context"
	"encoding/json"
	"html"
	"html/template"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/carom-mc/carom/internal/app/report"
)

// bench holds the pages in frames, with a script that uses them as a reader would.
var bench = template.Must(template.New("").Parse(`<!DOCTYPE html><meta charset="utf-8">
{{range .Pages}}<iframe width="1280" height="900" srcdoc="{{.}}"></iframe>{{end}}
<pre id="found"></pre>
<script>
onload = () => {
  const pages = [...document.querySelectorAll("iframe")].map((frame) => frame.contentDocument);
  const all = (page, selector) => [...page.querySelectorAll(selector)];
  const texts = (page, selector) => all(page, selector).map((node) => node.textContent);
  const click = (page, selector, text) => all(page, selector).find((node) => node.textContent.startsWith(text)).click();
  const fire = (node, type) => node.dispatchEvent(new Event(type));
  const search = (page, text) => fire(Object.assign(page.querySelector("input"), { value: text }), "input");
  const names = (page) => texts(page, ".rows .name span:first-child");
  const found = {};
  {{.Script}}
  document.getElementById("found").textContent = JSON.stringify(found);
};
</script>`))

// browse runs a script on pages in Chromium, and returns what it put in `found`.
// Anything in the console, such as an error or a blocked request, fails the test.
func browse(t *testing.T, script string, pages ...*report.Page) map[string]any {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("no chromium on the PATH")
	}
	folder := t.TempDir()
	var documents []string
	for _, page := range pages {
		documents = append(documents, render(t, page))
	}
	var outer, console strings.Builder
	if err := bench.Execute(&outer, map[string]any{"Pages": documents, "Script": template.JS(script)}); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(folder, "bench.html")
	if err := os.WriteFile(path, []byte(outer.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--user-data-dir=" + filepath.Join(folder, "profile"), "--enable-logging=stderr", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	browser := exec.CommandContext(ctx, chromium, append(flags, "file://"+filepath.ToSlash(path))...)
	browser.Stderr = &console
	browser.Env = append(os.Environ(), "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:")
	dom, err := browser.Output()
	if complaints := regexp.MustCompile(`.*CONSOLE.*`).FindAllString(console.String(), 5); err != nil || complaints != nil {
		t.Fatalf("%v %q", err, complaints)
	}
	_, text, _ := strings.Cut(string(dom), `<pre id="found">`)
	text, _, _ = strings.Cut(text, "</pre>")
	var found map[string]any
	if err := json.Unmarshal([]byte(html.UnescapeString(text)), &found); err != nil {
		t.Fatalf("the script left %q: %v", text, err)
	}
	return found
}

func render(t *testing.T, page *report.Page) string {
	t.Helper()
	var text strings.Builder
	if err := page.Write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}
