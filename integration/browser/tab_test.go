package browser

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

var robotsProgram string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "robots-browser")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	robotsProgram = filepath.Join(dir, "robots.exe")
	if output, err := exec.Command("go", "build", "-C", "../..", "-o", robotsProgram, "./cmd/robots").CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, output)
	}
	m.Run()
}

// A server is a running "robots serve".
type server struct {
	url     string
	stop    func()
	process *os.Process
}

func serveAt(t testing.TB, address string, args ...string) server {
	t.Helper()
	cmd := exec.Command(robotsProgram, append([]string{"serve", "-addr", address}, args...)...)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	stop := sync.OnceFunc(func() {
		cmd.Process.Kill()
		cmd.Wait()
	})
	t.Cleanup(stop)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	return server{strings.TrimSpace(line), stop, cmd.Process}
}

func serve(t testing.TB, args ...string) server { return serveAt(t, ":0", args...) }

// restart serves some file at s's address.
func (s server) restart(t testing.TB, args ...string) server {
	s.stop()
	return serveAt(t, strings.Trim(strings.TrimPrefix(s.url, "http:"), "/"), args...)
}

func tempFile(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A tab fails its test if a script throws, or if the page breaks its own security policy.
type tab struct {
	t   testing.TB
	ctx context.Context
}

// open starts a browser with an empty profile, which can reach only loopback.
func open(t testing.TB, url string) tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs Chromium on the PATH")
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium has no sandbox for root.
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)...)
	t.Cleanup(stop)
	return tab{t, ctx}.openTab(url)
}

// openTab opens another tab in the same browser.
func (p tab) openTab(url string) tab {
	p.t.Helper()
	ctx, stop := chromedp.NewContext(p.ctx)
	p.ctx = ctx
	var watcher sync.WaitGroup
	messages := chromedp.Console(ctx)
	watcher.Go(func() {
		for m, err := range messages {
			if err == nil && m.Source != "network" {
				p.t.Errorf("the console says: %s", m.Text)
			}
		}
	})
	p.t.Cleanup(func() {
		stop()
		watcher.Wait()
	})
	p.do(chromedp.EmulateViewport(1400, 900), chromedp.Navigate(url))
	p.settle()
	return p
}

const patience = time.Minute

func run[T any](p tab, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	check(p.t, err)
	return result
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, chromedp.Steps(steps...))
}

// eval evaluates an expression, in which $ and $$ find elements.
func eval[T any](p tab, expression string) T {
	p.t.Helper()
	const helpers = "const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];"
	return run(p, chromedp.Evaluate[T]("{"+helpers+expression+"}", chromedp.EvalAwaitPromise))
}

// await waits until an expression has the wanted value, as a string.
func (p tab) await(expression, want string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience / 2); ; time.Sleep(10 * time.Millisecond) {
		if got := eval[string](p, "String("+expression+")"); got == want {
			return
		} else if time.Now().After(deadline) {
			p.t.Fatalf("%s is %.500q, want %.500q", expression, got, want)
		}
	}
}

// awaitText waits until an element shows some text.
func (p tab) awaitText(selector, text string) {
	p.t.Helper()
	shown := fmt.Sprintf("$(%q)?.innerText", selector)
	p.await(fmt.Sprintf("%s?.includes(%q) || %[1]s", shown, text), "true")
}

func (p tab) awaitDraft(want string) {
	p.t.Helper()
	p.await("$('#draft').value", want)
}

// awaitRow waits for a crawler's cells, such as "✓✕✕".
func (p tab) awaitRow(agent, want string) {
	p.t.Helper()
	p.await("[..."+rowOf(agent)+"?.querySelectorAll('.cell') ?? []].map((cell) => cell.innerText).join('')", want)
}

func rowOf(agent string) string {
	return `$$("tr.crawlers").find((row) => [...row.querySelectorAll("bdi")].some((name) => name.innerText.replace(/,$/, "") === ` + strconv.Quote(agent) + "))"
}

// settle waits until every section has its answer.
func (p tab) settle() {
	p.t.Helper()
	p.await("$$('[aria-busy=false]').length", "3")
}

func (p tab) reload() {
	p.t.Helper()
	p.do(chromedp.Reload())
	p.settle()
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.clickOn(fmt.Sprintf("$(%q)", selector))
}

// clickOn clicks the middle of the element that an expression gives.
func (p tab) clickOn(expression string) {
	p.t.Helper()
	at := p.middleOf(expression)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

// doubleClickOn leaves the page time to answer the first click.
func (p tab) doubleClickOn(expression string) {
	p.t.Helper()
	at := p.middleOf(expression)
	for count := range 2 {
		p.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(count+1)))
		time.Sleep(100 * time.Millisecond)
		p.settle()
	}
}

func (p tab) middleOf(expression string) [2]float64 {
	p.t.Helper()
	p.await("Boolean("+expression+")", "true")
	return eval[[2]float64](p, "const e = "+expression+`;
		if (!e.closest("#lines")) e.scrollIntoView({block: "center", inline: "center"});
		const box = e.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2]`)
}

func (p tab) press(keys string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// typeAtEnd types at the end of the draft.
func (p tab) typeAtEnd(text string) {
	p.t.Helper()
	eval[bool](p, "$('#draft').focus(); $('#draft').setSelectionRange(1e9, 1e9); true")
	p.press(strings.ReplaceAll(text, "\n", "\r"))
}

// paste replaces all that a box holds.
func (p tab) paste(selector, text string) {
	p.t.Helper()
	eval[bool](p, fmt.Sprintf("$(%q).focus(); $(%[1]q).select(); true", selector))
	_, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text})
	check(p.t, err)
}

func (p tab) upload(name, text string) {
	p.t.Helper()
	p.choose("#url-files", name, text)
}

// choose gives a file to an input.
func (p tab) choose(selector, name, text string) {
	p.t.Helper()
	p.do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{tempFile(p.t, name, text)}))
}

func (p tab) addAgent(typed, name string) {
	p.t.Helper()
	p.paste("#agent", typed)
	p.press("\r")
	p.await("Boolean("+rowOf(name)+")", "true")
}

// bringBack opens the earlier draft whose entry shows some text.
func (p tab) bringBack(text string) {
	p.t.Helper()
	p.click("#earlier")
	p.clickOn(fmt.Sprintf("$$('dialog li').find((entry) => entry.innerText.includes(%q))?.querySelector('.primary')", text))
}
