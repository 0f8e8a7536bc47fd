package browser

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const shop = "User-agent: *\nDisallow: /cart\n\nUser-agent: GPTBot\nDisallow: /\nAllow: /blog\n"

// openShop opens shop with three URLs.
func openShop(t *testing.T) (tab, server, string) {
	path := tempFile(t, "robots.txt", shop)
	s := serve(t, path)
	p := open(t, s.url)
	p.paste("#urls", "/\n/cart\n/blog")
	p.awaitRow("GPTBot", "✕✕✓")
	return p, s, path
}

// marked gives the numbers of the editor's lines that have a class.
func marked(class string) string {
	return "$$('.line." + class + " .gutter').map((gutter) => gutter.lastChild.data)"
}

func TestFixAndUndo(t *testing.T) {
	p, _, _ := openShop(t)
	p.typeAtEnd("Allow: cart")
	p.await(marked("error"), "7")
	p.awaitText(".line.error", "never matches")
	p.awaitText(".finding", "+ Allow: /cart")
	p.awaitText(".finding", "at any depth")
	p.settle()

	p.click(".line .fix")
	p.awaitDraft(shop + "Allow: /cart\n")
	p.awaitRow("GPTBot", "✕✓✓")
	p.awaitText("#finding-count", "None")
	p.awaitText("#changes", "now allowed /cart")
	p.awaitText("#changes", "1 gained")

	p.press("z", kb.ModifierCtrl)
	p.awaitDraft(shop + "Allow: cart")
	p.awaitText("#changes", "Nothing: every crawler")
	p.click("#redo")
	p.awaitDraft(shop + "Allow: /cart\n")
	p.click("#revert")
	p.awaitDraft(shop)
	p.click("#undo")
	p.awaitDraft(shop + "Allow: /cart\n")
}

func TestUndoInAnotherBox(t *testing.T) {
	p, _, _ := openShop(t)
	p.typeAtEnd("Disallow: /mine")
	for _, selector := range []string{"#agent", "#urls", "#clear-urls"} {
		p.click(selector)
		p.press("zzz", kb.ModifierCtrl)
		p.awaitDraft(shop + "Disallow: /mine")
	}
}

func TestChoosingACell(t *testing.T) {
	p, _, _ := openShop(t)
	p.clickOn(rowOf("GPTBot") + ".querySelectorAll('.cell')[2]")
	p.await(marked("in-group"), "4,5,6")
	p.await(marked("decides"), "6")
	p.awaitText("#choice", "allowed /blog for GPTBot: own group, line 6: Allow: /blog")

	// The choice follows its crawler and its URL through an edit.
	p.paste("#draft", "User-agent: *\nDisallow: /b\n")
	p.await(marked("decides"), "2")
	p.awaitText("#choice", "blocked /blog")
}

func TestKeyboardAlone(t *testing.T) {
	p := open(t, serve(t).url)
	tabTo := func(selector string) {
		t.Helper()
		for range 30 {
			if p.press(kb.Tab); eval[bool](p, "document.activeElement.matches('"+selector+"')") {
				return
			}
		}
		t.Fatal("Tab does not reach", selector)
	}
	tabTo(".finding .fix")
	p.press(kb.Enter)
	p.awaitRow("Googlebot", "✓✕✕✓✕")
	tabTo("#agent")
	p.press("MyBot" + kb.Enter)
	p.awaitRow("MyBot", "✓✕✕✓✕")
	tabTo("td button")
	p.press(kb.ArrowDown + kb.End + kb.ArrowLeft + kb.Enter)
	p.await("document.activeElement.ariaLabel", "allowed: /search/help for Googlebot and 15 more")
	p.await(marked("decides"), "4")
	tabTo("#choice button")
	p.press(kb.Enter + "#")
	p.awaitRow("Googlebot", "✓✕✕✕✕")
}

func TestOwnCrawler(t *testing.T) {
	p, _, _ := openShop(t)
	p.paste("#agent", "Mozilla/5.0 (X11) Firefox/140.0")
	p.press(kb.Enter)
	p.awaitText("#agent-error", "a browser's header")

	p.typeAtEnd("User-agent: Compatible\nAllow: /\n")
	p.addAgent("Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) AppleWebKit/537.36 (KHTML, like Gecko) (compatible; MyBot/1.2)", "MyBot")
	p.reload()
	p.awaitRow("MyBot", "✓✕✓")

	p.addAgent("OtherBot", "OtherBot")
	p.addAgent("ThirdBot", "ThirdBot")
	p.doubleClickOn(rowOf("OtherBot") + ".querySelector('th button')")
	p.awaitRow("OtherBot", "")
	p.awaitRow("ThirdBot", "✓✕✓")
}

func TestTwoTabsAddCrawlers(t *testing.T) {
	first, s, _ := openShop(t)
	second := first.openTab(s.url)
	first.addAgent("OneBot", "OneBot")
	second.await("Boolean("+rowOf("OneBot")+")", "true")
	second.addAgent("TwoBot", "TwoBot")
	first.reload()
	first.awaitRow("OneBot", "✓✕✓")
	first.awaitRow("TwoBot", "✓✕✓")
}

func TestUndoFromAnywhere(t *testing.T) {
	p, _, _ := openShop(t)
	p.typeAtEnd("Allow: cart")
	p.settle()
	p.click(".finding .fix")
	p.awaitText("#said", "Fixed")
	p.clickOn(rowOf("GPTBot") + ".querySelector('.cell')")
	p.press("z", kb.ModifierCtrl)
	p.awaitDraft(shop + "Allow: cart")
	p.await("$('#said').innerText", "")

	eval[bool](p, `document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "я", code: "KeyZ", ctrlKey: true, shiftKey: true, bubbles: true})); true`)
	p.awaitDraft(shop + "Allow: /cart\n")
	p.reload()
	p.awaitText("#said", "from before")
	p.click("#revert")
	if said := eval[string](p, "$('#said').innerText"); said != "" {
		t.Errorf("after Start over, the page still says %q", said)
	}
}

func TestFocusedCellIsInView(t *testing.T) {
	p := openFull(t, 10, 40)
	const isInView = `(({left, top, right, bottom}) => [[left + 3, top + 3], [right - 3, bottom - 3]]
		.every(([x, y]) => document.elementFromPoint(x, y) === document.activeElement))(document.activeElement.getBoundingClientRect())`
	for _, size := range [][2]int64{{1400, 700}, {420, 700}} {
		p.do(chromedp.EmulateViewport(size[0], size[1]))
		p.clickOn(rowOf("Googlebot") + ".querySelector('.cell')")
		for _, moves := range []struct {
			key   string
			times int
		}{{kb.End, 1}, {kb.ArrowLeft, 12}, {kb.ArrowDown, 12}, {kb.Enter, 1}, {kb.ArrowUp, 12}} {
			for range moves.times {
				p.press(moves.key)
				p.await(isInView, "true")
			}
		}
	}
}

func TestURLs(t *testing.T) {
	p, _, _ := openShop(t)
	p.paste("#urls", "/caf%C3%A9/\n/a.pdf 200\n/cart\n"+numbered("/blog/%d\n", 20))
	p.awaitText("#refusals", `"/a.pdf 200"`)
	p.await(rowOf("Googlebot")+".querySelector('.count').innerText", "1")
	p.paste("#find", "café")
	p.awaitRow("GPTBot", "✕")
	p.click("#clear-urls")
	p.await("$('#find').value", "")

	p.paste("#urls", "Title;URL\nHats;/blog/hats\nTotal;1")
	p.awaitRow("GPTBot", "✓")
	p.upload("sitemap.xml", "<urlset><url><loc>https://example.com/cart/1</loc></url></urlset>")
	p.awaitRow("Bingbot", "✓✕")
	p.upload("index.xml", "<sitemapindex><sitemap><loc>https://example.com/1.xml</loc></sitemap></sitemapindex>")
	p.awaitText("#files-error", "index.xml: it is an index")
	p.click("#clear-urls")
	p.awaitRow("Bingbot", "◐ partly open")
	p.click("#clear-urls")
	p.awaitRow("Bingbot", "✓✕")
}

func (p tab) clipboard() string {
	_, err := chromedp.CallBrowser(p.ctx, browser.SetPermission, browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: "granted"})
	check(p.t, err)
	return eval[string](p, "navigator.clipboard.readText()")
}

func TestListOfBlockedURLs(t *testing.T) {
	p, _, _ := openShop(t)
	p.clickOn(rowOf("GPTBot") + ".querySelector('.count button')")
	p.awaitText("#blocked", "2 URLs blocked for GPTBot")
	p.click("#copy-blocked")
	p.awaitText("#said", "Copied")
	if got, want := p.clipboard(), "/\tline 5: Disallow: /\n/cart\tline 5: Disallow: /\n"; got != want {
		t.Errorf("copied %q, want %q", got, want)
	}
	p.click("#show-all")
	p.await("document.activeElement.ariaLabel", "2 blocked for GPTBot; list them")
}

func TestCopyAndDownload(t *testing.T) {
	const original = "\uFEFFUser-agent: * # \xE9\r\nDisallow: /é\r\n"
	path, downloads := tempFile(t, "mine.txt", original), t.TempDir()
	p := open(t, serve(t, path).url)
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads})
	check(t, err)

	p.typeAtEnd("Allow: /a\n")
	p.click("#copy")
	p.awaitText("#said", "Copied")
	if got := p.clipboard(); got != "User-agent: * # \uF7E9\nDisallow: /é\nAllow: /a\n" {
		t.Errorf("copied %q", got)
	}
	p.click("#download")
	var got []byte
	for deadline := time.Now().Add(patience); len(got) == 0 && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		got, _ = os.ReadFile(filepath.Join(downloads, "robots.txt"))
	}
	if string(got) != original+"Allow: /a\r\n" {
		t.Errorf("downloaded %q", got)
	}
	if now, err := os.ReadFile(path); string(now) != original {
		t.Errorf("the owner's file is now %q, %v", now, err)
	}
}

func TestTextStaysText(t *testing.T) {
	const markup = "<img src=x onerror=alert(1)>"
	p := open(t, serve(t, tempFile(t, "robots.txt", "")).url)
	p.paste("#draft", "User-agent: "+markup+"\nDisallow: /"+markup+"\nContent-Signal: "+markup+"\nSitemap: "+markup+"\n"+markup)
	p.paste("#urls", "/"+markup+"\n"+markup)
	p.paste("#agent", "<b>Bot")
	p.press(kb.Enter)
	p.awaitRow("<b>Bot", "✓")
	p.settle()
	p.clickOn(rowOf("<img src=x onerror=alert") + ".querySelector('.cell')")
	for _, selector := range []string{"#findings", "#refusals", "#grid", "#choice", "#changes"} {
		p.awaitText(selector, "<img src=x")
	}
	p.click("#revert")
	p.click("#earlier")
	p.awaitText("dialog", "<img src=x")
	p.await("$$('img, b').length", "0")
	p.await("performance.getEntriesByType('resource').every((entry) => entry.name.startsWith(location.origin))", "true")
}

func (p tab) prefer(scheme string) {
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	check(p.t, err)
}

func TestNarrowAndDark(t *testing.T) {
	p, _, _ := openShop(t)
	p.typeAtEnd("Disallow: a" + numbered("%d", 80))
	p.settle()
	const isDark = `getComputedStyle(document.body).backgroundColor.match(/\d+/g).every((n) => n < 64)`
	for scheme, want := range map[string]string{"light": "false", "dark": "true"} {
		p.prefer(scheme)
		p.await(isDark, want)
	}
	for _, width := range []int64{320, 700, 1000} {
		p.do(chromedp.EmulateViewport(width, 700))
		p.await("document.documentElement.scrollWidth <= innerWidth && $('#grid').scrollWidth <= $('#grid').clientWidth", "true")
	}
}

var screenshot = flag.String("screenshot", "", "save a picture of the example at this `path`")

func TestScreenshot(t *testing.T) {
	if *screenshot == "" {
		t.Skip("-screenshot is not set")
	}
	p := open(t, serve(t).url)
	p.prefer("light")
	p.do(chromedp.EmulateViewport(1400, 860))
	eval[bool](p, rowOf("Googlebot")+".querySelectorAll('.cell')[2].click(); true")
	p.await(marked("decides"), "3")
	check(t, os.WriteFile(*screenshot, run(p, chromedp.CaptureScreenshot()), 0o666))
}
