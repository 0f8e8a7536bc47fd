package mistyped

import "testing"

func TestMistyped(t *testing.T) {
	for name, want := range map[string]string{
		"GTPBot": "GPTBot", "GPT-Bot": "GPTBot", "Google Extended": "Google-Extended", "Goglebot": "Googlebot",
		"bingbots": "Bingbot", "Googlebot-Images": "Googlebot-Image", "chatgpt_user": "ChatGPT-User",

		"": "", "-": "", "gptbot": "", "Pingbot": "", "CBot": "", "GPUBot": "", "Yandex": "", "SemrushBot-SA": "",
		"Googlebot-Mobile": "", "Claude-Web": "", "DuckDuckGo": "", "Moodlebot": "", "YodaoBot": "",
	} {
		if got, ok := Crawler(name); got.Token != want || ok != (want != "") {
			t.Errorf("%q: got %q, %t; want %q", name, got.Token, ok, want)
		}
	}
}

func TestNoKnownTokenIsATypo(t *testing.T) {
	for _, c := range table {
		if other, ok := Crawler(c.Token); ok {
			t.Errorf("%s passes for a typo of %s", c.Token, other.Token)
		}
	}
}
