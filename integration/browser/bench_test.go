package browser

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// timeKeystroke leaves a promise of two times after the next key: to the frame that
// shows it, and to the frame that has the last of its three answers.
const timeKeystroke = `
	const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
	const answered = new Promise((resolve) => new MutationObserver((_, observer) => {
		if ($$("[aria-busy=false]").length < 3) return;
		observer.disconnect();
		resolve(painted());
	}).observe(document.body, {subtree: true, attributeFilter: ["aria-busy"]}));
	window.times = new Promise((resolve) => addEventListener("keydown", async ({timeStamp}) => {
		resolve([await painted() - timeStamp, await answered - timeStamp]);
	}, {once: true}));
	true`

// BenchmarkKeystroke types and deletes a letter that changes a verdict in view.
func BenchmarkKeystroke(b *testing.B) {
	for _, size := range []struct {
		name        string
		rules, urls int
	}{{"ordinary", 100, 20}, {"full", 26_100, 10_000}} {
		b.Run(size.name, func(b *testing.B) {
			p := openFull(b, size.rules, size.urls)
			eval[bool](p, "$('#draft').setSelectionRange(25, 25); $('#draft').focus(); true")
			var echoes, answers []float64
			for b.Loop() {
				eval[bool](p, timeKeystroke)
				p.press([]string{"x", kb.Backspace}[len(echoes)%2])
				times := eval[[2]float64](p, "times")
				echoes, answers = append(echoes, times[0]), append(answers, times[1])
			}
			slices.Sort(echoes)
			slices.Sort(answers)
			b.ReportMetric(echoes[len(echoes)/2], "ms-to-echo")
			b.ReportMetric(answers[len(answers)/2], "ms-to-answers")
			b.ReportMetric(answers[len(answers)-1], "ms-at-worst")
		})
	}
}
