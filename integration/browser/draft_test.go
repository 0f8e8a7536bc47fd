package browser

// No draft may be lost, and no answer may be taken for another text's.

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestEachTabKeepsItsDraft(t *testing.T) {
	first, s, _ := openShop(t)
	first.typeAtEnd("# one")
	first.reload()
	first.awaitDraft(shop + "# one")
	first.awaitRow("GPTBot", "✕✕✓")

	second := first.openTab(s.url)
	second.awaitDraft(shop + "# one")
	second.typeAtEnd(", two")
	first.reload()
	first.awaitDraft(shop + "# one")
}

func TestDisplacedDraftIsKept(t *testing.T) {
	first, s, _ := openShop(t)
	second := first.openTab(s.url)
	first.typeAtEnd("# one")
	second.await("Object.values(localStorage).some((text) => text.includes('# one'))", "true")
	second.typeAtEnd("x" + kb.Backspace)

	third := first.openTab(s.url)
	third.bringBack("# one")
	third.awaitDraft(shop + "# one")
	third.typeAtEnd(", three")
	third.click("#revert")
	third.reload()
	third.awaitDraft(shop)
	third.bringBack("# one, three")
	third.awaitDraft(shop + "# one, three")
}

func TestStartOverTwice(t *testing.T) {
	first, s, _ := openShop(t)
	second := first.openTab(s.url)
	for i, p := range []tab{first, first, second} {
		p.typeAtEnd(fmt.Sprint("# draft ", i))
		p.click("#revert")
		p.awaitDraft(shop)
	}
	first.reload()
	for i := range 3 {
		first.bringBack(fmt.Sprint("+ # draft ", i))
		first.awaitDraft(fmt.Sprint(shop, "# draft ", i))
	}
}

func TestEarlierDraftOutlastsUndo(t *testing.T) {
	p, _, _ := openShop(t)
	p.typeAtEnd("# one")
	p.click("#revert")
	p.bringBack("# one")
	p.click("#undo")
	p.typeAtEnd("# two")
	p.bringBack("+ # one")
	p.awaitDraft(shop + "# one")
	p.bringBack("+ # two")
	p.awaitDraft(shop + "# two")
}

func TestFileChangesOnDisk(t *testing.T) {
	p, _, path := openShop(t)
	check(t, os.WriteFile(path, []byte("# second\n"), 0o600))
	p.awaitDraft("# second\n")
	p.await("$('#notices').innerText", "")

	p.typeAtEnd("# mine")
	check(t, os.WriteFile(path, []byte("# third\n"), 0o600))
	p.awaitText("#notices", "The file has changed")
	p.reload()
	p.awaitDraft("# second\n# mine")
	p.click("#revert")
	p.awaitDraft("# third\n")
	p.await("$('#notices').innerText", "")
	p.click("#undo")
	p.awaitDraft("# second\n# mine")
	p.awaitText("#notices", "The file has changed")
	p.click("#notices button")
	p.await("$('#notices').innerText", "")

	check(t, os.Remove(path))
	p.awaitText("#file-error", "no such file")
}

func TestDownloadReplacesTheFile(t *testing.T) {
	p, s, path := openShop(t)
	p.typeAtEnd("Allow: /cart\n")
	s.stop()
	check(t, os.WriteFile(path, []byte(shop+"Allow: /cart\n"), 0o600))
	s.restart(t, path)
	p.reload()
	p.awaitText("#change-count", "No changes yet")
	p.typeAtEnd("# more")
	p.await("$('#notices').innerText", "")
}

func TestFullStorage(t *testing.T) {
	p, _, _ := openShop(t)
	eval[bool](p, `for (let size = 1 << 22, i = 0; size > 0; ) try { localStorage.setItem(i++, "x".repeat(size)) } catch { size >>= 1 }; true`)
	p.typeAtEnd("# mine")
	p.awaitText("#notices", "no room to keep your work")
	p.click("#revert")
	p.bringBack("# mine")
	p.awaitDraft(shop + "# mine")
}

func TestServerStopsAndReturns(t *testing.T) {
	p, s, path := openShop(t)
	s.stop()
	p.awaitText("#trouble", "The server is not answering")
	p.typeAtEnd("Allow: /cart")
	p.await("$$('#findings, #grid, #changes, #change-count').some((answer) => answer.checkVisibility())", "false")

	s = s.restart(t, path)
	p.awaitRow("GPTBot", "✕✓✓")
	p.await("$('#trouble').innerText", "")

	// Another file must not be shown this one's draft, nor make it lose it.
	s = s.restart(t, tempFile(t, "robots.txt", "# other\n"))
	p.awaitText("#trouble", "another file")
	p.reload()
	p.awaitDraft("# other\n")

	check(t, os.WriteFile(path, []byte("# changed\n"), 0o600))
	s.restart(t, path)
	p.reload()
	p.awaitDraft(shop + "Allow: /cart")
	p.awaitText("#notices", "The file has changed")
	p.click("#revert")
	p.awaitDraft("# changed\n")
}

// Every later release must open this.
func TestStoredVersion1(t *testing.T) {
	p := open(t, serve(t).url)
	eval[bool](p, `const prefix = "robots/1/e3b0c44298fc1c149afbf4c8/";
		localStorage.setItem(prefix + "draft", '{"text":"User-agent: MyBot\\nDisallow: /a\\n","version":"0"}');
		localStorage.setItem(prefix + "aside", '{"text":"# aside","version":"0"}');
		sessionStorage.setItem(prefix + "aside", '{"text":"# tab\'s own","version":"0"}');
		localStorage.setItem(prefix + "urls", '"/a\\n/b"');
		localStorage.setItem(prefix + "agents", '["MyBot/1"]');
		true`)
	p.reload()
	p.awaitDraft("User-agent: MyBot\nDisallow: /a\n")
	p.awaitRow("MyBot", "✕✓")
	p.reload()
	p.bringBack("# tab's own")
	p.awaitDraft("# tab's own")
	p.bringBack("# aside")
	p.awaitDraft("# aside")
}

// And this.
func TestStoredVersion2(t *testing.T) {
	p := open(t, serve(t).url)
	eval[bool](p, `const prefix = "robots/1/e3b0c44298fc1c149afbf4c8/";
		localStorage.setItem(prefix + "draft", '{"text":"# edited","own":{"name":"mine.txt","text":"# mine","newline":"\\r\\n","mark":""}}');
		localStorage.setItem(prefix + "earlier", '[{"text":"# earlier","version":"0","at":1799000000000}]');
		true`)
	p.reload()
	p.awaitDraft("# edited")
	p.awaitText("#name", "mine.txt")
	p.click("#revert")
	p.awaitDraft("# mine")
	p.bringBack("# earlier")
	p.awaitDraft("# earlier")
}

// holdBack passes requests to a server. It holds back the answers to those that
// have some text in them, until release is called, which waits for them all.
func holdBack(t *testing.T, s server, text string, count int) (address string, awaitHeld, release func()) {
	target, err := url.Parse(s.url)
	check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {} // The page gives up on old questions.
	steps, released := make(chan struct{}, 2*count), make(chan struct{})
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		req.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte(text)) {
			steps <- struct{}{}
			defer func() { steps <- struct{}{} }()
			select {
			case <-released:
			case <-t.Context().Done():
			}
		}
		proxy.ServeHTTP(w, req)
	}))
	t.Cleanup(front.Close)
	await := func() {
		for range count {
			<-steps
		}
	}
	return front.URL, await, func() {
		close(released)
		await()
	}
}

func TestLateAnswerIsDropped(t *testing.T) {
	address, awaitHeld, release := holdBack(t, serve(t), "Noindex", 3)
	p := open(t, address)
	p.paste("#draft", "User-agent: *\nNoindex: /")
	awaitHeld()
	p.paste("#draft", "User-agent: *\nDisallow: /cart")
	p.awaitRow("Googlebot", "✓✕✓✓✓")
	p.settle()
	const answers = "$('#findings-section').innerText + $('#answers-pane').innerText"
	want := eval[string](p, answers)
	release()
	eval[bool](p, "new Promise((resolve) => setTimeout(resolve, 200, true))")
	p.await(answers, want)
}

func TestLateFixIsDropped(t *testing.T) {
	address, awaitHeld, release := holdBack(t, serve(t), `"patch"`, 1)
	p := open(t, address)
	p.click(".line .fix")
	awaitHeld()
	p.paste("#draft", shop)
	release()
	p.awaitText("#said", "nothing was fixed")
	p.awaitDraft(shop)
}

// openFull opens a file of some rules, with some URLs of which every other one is blocked.
func openFull(t testing.TB, rules, urls int) tab {
	p := open(t, serve(t, tempFile(t, "robots.txt", "User-agent: *\n"+numbered("Disallow: /p/%d/\n", rules))).url)
	p.upload("urls.txt", numbered("https://example.com/p/%d/\nhttps://example.com/q/%[1]d/\n", urls/2))
	p.await("$$('thead .url').length", fmt.Sprint(min(urls, 20)))
	p.settle()
	return p
}

func TestFullFile(t *testing.T) {
	p := openFull(t, 26_100, 10_000)
	p.awaitText("#range", "1 to 20 of 10,000")
	p.clickOn(rowOf("Googlebot") + ".querySelector('.count button')")
	p.awaitText("#blocked", "5,000 URLs blocked for Googlebot")
	p.awaitText("#blocked", "and 4,500 more")
	p.click("#show-all")
	eval[bool](p, "$('#grid').scrollLeft = 500; true")
	p.click("#next")
	p.awaitText("#range", "21 to 40")
	p.await("$('#grid').scrollLeft", "0")
	p.paste("#find", "/p/4999")
	p.awaitRow("Googlebot", "✕")
	p.clickOn(rowOf("Googlebot") + ".querySelector('.cell')")
	p.await(marked("decides"), "5001")

	p.typeAtEnd("Disallow: /q/")
	p.awaitText("#changes", "5,000 lost")
	p.typeAtEnd("1")
	p.reload()
	p.awaitText("#changes", "1,111 lost")
}
