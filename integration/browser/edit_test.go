package browser

// An owner opens a file, and changes it with the page's buttons.

import (
	"testing"
)

func TestOpenAFile(t *testing.T) {
	p := open(t, serve(t).url)
	p.typeAtEnd("# typed")
	p.choose("#robots-file", "mine.txt", "\xFF\xFE#\x00a\x00\r\x00\n\x00")
	p.awaitDraft("#a\n")
	p.awaitText("#name", "mine.txt")
	p.awaitText("#notices", "UTF-16")
	p.awaitText("#change-count", "No changes yet")

	eval[bool](p, `const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File(["User-agent: *\nDisallow: /a\n"], "dropped.txt"));
		$("#draft").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true})); true`)
	p.awaitDraft("User-agent: *\nDisallow: /a\n")
	p.reload()
	p.awaitText("#name", "dropped.txt")
	p.bringBack("mine.txt")
	p.awaitDraft("#a\n")
	p.bringBack("which the page started with")
	p.awaitText("#name", "an example")

	p.choose("#robots-file", "huge.txt", numbered("# %d\n", 300_000))
	p.awaitText("dialog", "more than 2000 KiB")
}

func TestPastedTextBecomesTheStart(t *testing.T) {
	p := open(t, serve(t).url)
	p.typeAtEnd("# typed")
	p.paste("#draft", shop)
	p.awaitText("#change-count", "lose")
	p.click("#rebase")
	p.awaitText("#change-count", "No changes yet")
	p.typeAtEnd("# more")
	p.click("#revert")
	p.awaitDraft(shop)
	p.reload()
	p.bringBack("an example, ")
	p.await("$('#draft').value.endsWith('# typed')", "true")
}

func TestBlockAndAllowAPurpose(t *testing.T) {
	p, _, _ := openShop(t)
	p.click("#block-training")
	p.awaitText("dialog", "+ User-agent: ClaudeBot")
	p.awaitText("dialog", "grounding in Gemini")
	p.awaitDraft(shop)
	p.click("#dialog-content button")
	p.awaitDraft(shop)

	p.click("#block-training")
	p.click("#apply")
	p.awaitRow("ClaudeBot", "✕✕✕")
	p.awaitRow("GPTBot", "✕✕✕")
	p.awaitRow("Googlebot", "✓✕✓")
	p.await("$('#block-training')", "null")
	p.await("document.activeElement.id", "allow-training")
	p.click("#allow-training")
	p.awaitText("dialog", "even those that the * group closes")
	p.click("#apply")
	p.awaitRow("ClaudeBot", "✓✓✓")
	p.click("#undo")
	p.click("#undo")
	p.awaitDraft(shop)
}

func TestChangeOneCell(t *testing.T) {
	p, _, _ := openShop(t)
	p.clickOn(rowOf("GPTBot") + ".querySelectorAll('.cell')[1]")
	p.click("#allow-cell")
	p.awaitText("dialog", "+ Allow: /cart$")
	p.click("#apply")
	p.awaitRow("GPTBot", "✕✓✓")

	p.clickOn(rowOf("Bingbot") + ".querySelectorAll('.cell')[2]")
	eval[bool](p, "$('#cell-agent').value = 'Bingbot'; true")
	p.click("#block-cell")
	p.click("#apply")
	p.awaitRow("Bingbot", "✓✕✕")
	p.awaitText("#choice", "blocked /blog for Bingbot")
	p.awaitRow("Googlebot", "✓✕✓")
}

func TestChangesNameTheWorst(t *testing.T) {
	p, _, _ := openShop(t)
	p.addAgent("MyBot", "MyBot")
	p.paste("#draft", "User-agent: *\nDisallow: /\n\nUser-agent: GPTBot\nDisallow: /\n")
	p.awaitText("#change-count", "MyBot, Googlebot and ")
	p.awaitText("#change-count", "others lose the whole site")
	p.awaitText("#changes", "Your URLs, for MyBot")
	p.awaitText("#changes", "2 lost, by line 2: Disallow: /")
}

func TestManyFindings(t *testing.T) {
	p := open(t, serve(t, tempFile(t, "robots.txt", "User-agent: *\n"+numbered("Disallow: p%d/\n", 50))).url)
	p.click("#findings > button")
	p.await("$$('.finding').length", "40")
	p.clickOn("$$('.finding .fix')[25]")
	p.awaitText("#finding-count", "49 errors")
	p.await("$$('.finding').length", "40")
	p.await("document.activeElement.ariaLabel", "Fix line 28: no-leading-slash")

	p.click("#fix-all")
	p.awaitText("dialog", "+ Disallow: /p49/")
	p.click("#apply")
	p.awaitDraft("User-agent: *\n" + numbered("Disallow: /p%d/\n", 50))
	p.await("document.activeElement.id", "findings-section")
	p.click("#undo")
	p.awaitText("#finding-count", "49 errors")
}

func TestPreviewOfAFix(t *testing.T) {
	p, _, _ := openShop(t)
	for text, want := range map[string]string{
		"Disallow: /a\u200Bb": "2− Disallow: /aU+200Bb",
		"Disallow: /cart\n\nUser-agent: Bingbot\nCrawl-delay: 5": "5  Crawl-delay: 5\n+ Disallow: /cart",
		"Disallow: https://example.com/":                         "No fix is offered: it is not clear",
	} {
		p.paste("#draft", "User-agent: *\n"+text)
		p.awaitText("#findings", want)
	}
}
