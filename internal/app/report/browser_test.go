package report_test

import (
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/carom-mc/carom/internal/app/report"
)

// bench holds the pages in frames, with a script that uses them as a reader would.
var bench = template.Must(template.New("").Parse(`<!DOCTYPE html><meta charset="utf-8">
{{range .Pages}}<iframe width="1280" height="900" srcdoc="{{.}}"></iframe>{{end}}
<script>
onload = async () => {
  const pages = [...document.querySelectorAll("iframe")].map((frame) => frame.contentDocument);
  const all = (page, selector) => [...page.querySelectorAll(selector)];
  const texts = (page, selector) => all(page, selector).map((node) => node.textContent);
  const click = (page, selector, text = "") => all(page, selector).find((node) => node.textContent.startsWith(text)).click();
  const fire = (node, type) => node.dispatchEvent(new Event(type));
  const search = (page, text) => fire(Object.assign(page.querySelector("input"), { value: text }), "input");
  const names = (page) => texts(page.querySelector(".rows"), ".name b");
  const chosen = (page) => page.querySelector(".panel h3").textContent;
  const resize = (page, width) => {
    page.defaultView.frameElement.width = width;
    page.defaultView.frameElement.offsetWidth;
    fire(page.defaultView, "resize");
  };
  // saved clicks a button, and returns the name and text of the file that it offers.
  const saved = async (page, selector, text) => {
    let name, blob;
    page.defaultView.URL.createObjectURL = (offered) => (blob = offered) && "#";
    page.defaultView.HTMLAnchorElement.prototype.click = function () { name = this.download; };
    click(page, selector, text);
    return [name, await blob.text()];
  };
  const found = { errors: [] };
  for (const page of pages) page.defaultView.addEventListener("error", (event) => found.errors.push(event.message));
  try {
    {{.Script}}
  } catch (error) {
    found.errors.push(String(error) + error.stack);
  }
  fetch("/found", { method: "POST", body: JSON.stringify(found) });
};
</script>`))

// browsers give the command that opens an address, with a new profile and no way to the network.
var browsers = map[string]func(profile string, server *httptest.Server) (args []string, preferences string){
	"chromium": func(profile string, server *httptest.Server) (args []string, preferences string) {
		args = []string{
			"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
			"--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-port=0", "--user-data-dir=" + profile,
		}
		if os.Geteuid() == 0 {
			args = append(args, "--no-sandbox")
		}
		return append(args, server.URL), ""
	},
	"firefox-esr": func(profile string, server *httptest.Server) (args []string, preferences string) {
		_, port, _ := strings.Cut(server.Listener.Addr().String(), ":")
		for name, value := range map[string]string{
			"proxy.type": "1", "proxy.http": `"127.0.0.1"`, "proxy.ssl": `"127.0.0.1"`, "proxy.http_port": port, "proxy.ssl_port": port,
			"proxy.failover_direct": "false", "proxy.allow_bypass": "false", "dns.disabled": "true", "trr.mode": "5",
			"captive-portal-service.enabled": "false", "connectivity-service.enabled": "false",
		} {
			preferences += fmt.Sprintf("user_pref(\"network.%s\", %s);\n", name, value)
		}
		return []string{"--headless", "--no-remote", "--profile", profile, server.URL}, preferences
	},
}

// browse runs a script on pages in each browser that is installed, and compares what it
// puts in `found` with what is wanted. Any error in a page fails the test.
func browse(t *testing.T, script string, want map[string]any, pages ...*report.Page) {
	t.Helper()
	var documents []string
	for _, page := range pages {
		documents = append(documents, render(t, page))
	}
	for name := range browsers {
		t.Run(name, func(t *testing.T) {
			found := visit(t, name, map[string]any{"Pages": documents, "Script": template.JS(script)})
			want["errors"] = []string{}
			for key := range want {
				if fmt.Sprint(found[key]) != fmt.Sprint(want[key]) {
					t.Errorf("%s is %v, want %v", key, found[key], want[key])
				}
			}
		})
	}
}

func visit(t *testing.T, browser string, content map[string]any) map[string]any {
	t.Helper()
	if _, err := exec.LookPath(browser); err != nil {
		t.Skipf("no %s on the PATH", browser)
	}
	answers := make(chan map[string]any, 1)
	routes := http.NewServeMux()
	routes.HandleFunc("GET 127.0.0.1/{$}", func(w http.ResponseWriter, _ *http.Request) { _ = bench.Execute(w, content) })
	routes.HandleFunc("POST 127.0.0.1/found", func(_ http.ResponseWriter, r *http.Request) {
		var found map[string]any
		_ = json.NewDecoder(r.Body).Decode(&found)
		select {
		case answers <- found:
		default: // the page was loaded twice
		}
	})
	server := httptest.NewServer(routes)
	defer server.Close()
	// A browser's crash reporter can outlive it and write on, which would fail the removal of a TempDir.
	profile, err := os.MkdirTemp("", "carom-browser-")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	args, preferences := browsers[browser](profile, server)
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	run := exec.CommandContext(ctx, browser, args...)
	run.Env = append(os.Environ(), "HOME="+profile, "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:")
	// The browser's own processes hold this pipe, so that Wait outlasts them.
	var said strings.Builder
	run.Stderr, run.WaitDelay = &said, 20*time.Second
	run.Cancel = func() error { return run.Process.Signal(os.Interrupt) }
	defer func() { cancel(); _ = run.Wait() }()
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case found := <-answers:
		return found
	case <-ctx.Done():
		t.Fatalf("the browser never answered (%v): %s", run.Wait(), &said)
		return nil
	}
}

func render(t *testing.T, page *report.Page) string {
	t.Helper()
	var text strings.Builder
	if err := page.Write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}
