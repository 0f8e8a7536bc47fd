package crawlers

// Date is when the table was last checked against its sources.
const Date = "January 2027"

// The rows for Google, Apple, Amazon, Mistral AI and YandexBot follow the operators' own
// pages. The other rows, and Google's handling of Crawl-delay, follow third parties'
// accounts of such pages. A fact that no source confirms is left unset. If an operator and
// the popular block lists disagree on a crawler's purpose, the lists decide: an owner who
// blocks training expects Bytespider to be blocked.
//
// Three doubtful fallbacks are left out. The only source for Bingbot obeying msnbot is a
// post of 2012. A group for Yandex only "may" block YandexDirect. Amzn-SearchBot is said
// to follow "other search bots", but they are not named.
var table = []Crawler{
	{Token: "Googlebot", Operator: "Google", Purposes: Search, Habits: FallbacksConfirmed | IgnoresDelay, TrainingToken: "Google-Extended"},
	{Token: "Googlebot-Image", Operator: "Google", Purposes: Search, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"Googlebot"}, TrainingToken: "Google-Extended"},
	{Token: "Googlebot-Video", Operator: "Google", Purposes: Search, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"Googlebot"}, TrainingToken: "Google-Extended"},
	{Token: "Googlebot-News", Operator: "Google", Purposes: Search, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"Googlebot"}, TrainingToken: "Google-Extended"},
	{Token: "Storebot-Google", Operator: "Google", Purposes: Search, Habits: MayIgnoreFile | FallbacksConfirmed | IgnoresDelay},
	{Token: "Google-InspectionTool", Operator: "Google", Purposes: Other, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"Googlebot"}},
	{Token: "GoogleOther", Operator: "Google", Purposes: Other, Habits: FallbacksConfirmed | IgnoresDelay},
	{Token: "GoogleOther-Image", Operator: "Google", Purposes: Other, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"GoogleOther"}},
	{Token: "GoogleOther-Video", Operator: "Google", Purposes: Other, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"GoogleOther"}},
	{Token: "Google-CloudVertexBot", Operator: "Google", Purposes: Other, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"Googlebot"}},
	{Token: "Google-Extended", Operator: "Google", Purposes: Training, Habits: ControlOnly | GovernsAIInput | FallbacksConfirmed},
	{Token: "AdsBot-Google", Operator: "Google", Purposes: Ads, Habits: IgnoresEveryone | IgnoresDelay},
	{Token: "AdsBot-Google-Mobile", Operator: "Google", Purposes: Ads, Habits: IgnoresEveryone | FallbacksConfirmed | IgnoresDelay},
	{Token: "Mediapartners-Google", Operator: "Google", Purposes: Ads, Habits: IgnoresEveryone | FallbacksConfirmed | IgnoresDelay},
	{Token: "APIs-Google", Operator: "Google", Purposes: Other, Habits: IgnoresEveryone | FallbacksConfirmed | IgnoresDelay},
	{Token: "Google-Agent", Operator: "Google", Purposes: User, Habits: MayIgnoreFile},
	{Token: "Bingbot", Operator: "Microsoft", Purposes: Search},
	{Token: "YandexBot", Operator: "Yandex", Purposes: Search, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"Yandex"}},
	{Token: "YandexImages", Operator: "Yandex", Purposes: Search, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"Yandex"}},
	{Token: "YandexVideo", Operator: "Yandex", Purposes: Search, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"Yandex"}},
	{Token: "YandexMedia", Operator: "Yandex", Purposes: Search, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"Yandex"}},
	{Token: "YandexNews", Operator: "Yandex", Purposes: Search, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"Yandex"}},
	{Token: "YandexBlogs", Operator: "Yandex", Purposes: Search, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"Yandex"}},
	{Token: "YandexAdditional", Operator: "Yandex", Purposes: AISearch, Habits: ControlOnly | IgnoresEveryone},
	{Token: "YandexAdditionalBot", Operator: "Yandex", Purposes: AISearch, Habits: IgnoresDelay},
	{Token: "YandexDirect", Operator: "Yandex", Purposes: Ads, Habits: IgnoresEveryone | IgnoresDelay},
	{Token: "Applebot", Operator: "Apple", Purposes: Search, Habits: FallbacksConfirmed | IgnoresDelay, Fallbacks: []string{"Googlebot"}, TrainingToken: "Applebot-Extended"},
	{Token: "Applebot-Extended", Operator: "Apple", Purposes: Training, Habits: ControlOnly},
	{Token: "GPTBot", Operator: "OpenAI", Purposes: Training},
	{Token: "OAI-SearchBot", Operator: "OpenAI", Purposes: AISearch},
	{Token: "ChatGPT-User", Operator: "OpenAI", Purposes: User, Habits: MayIgnoreFile},
	{Token: "OAI-AdsBot", Operator: "OpenAI", Purposes: Ads},
	{Token: "ClaudeBot", Operator: "Anthropic", Purposes: Training},
	{Token: "Claude-SearchBot", Operator: "Anthropic", Purposes: AISearch},
	{Token: "Claude-User", Operator: "Anthropic", Purposes: User},
	{Token: "PerplexityBot", Operator: "Perplexity", Purposes: AISearch},
	{Token: "Perplexity-User", Operator: "Perplexity", Purposes: User, Habits: MayIgnoreFile},
	{Token: "Amazonbot", Operator: "Amazon", Purposes: Training | Other, Habits: FallbacksConfirmed | IgnoresDelay},
	{Token: "Amzn-SearchBot", Operator: "Amazon", Purposes: Search, Habits: IgnoresDelay},
	{Token: "Amzn-User", Operator: "Amazon", Purposes: User, Habits: MayIgnoreFile | FallbacksConfirmed | IgnoresDelay},
	{Token: "Meta-ExternalAgent", Operator: "Meta", Purposes: Training},
	{Token: "Meta-WebIndexer", Operator: "Meta", Purposes: AISearch},
	{Token: "Meta-ExternalFetcher", Operator: "Meta", Purposes: User, Habits: MayIgnoreFile},
	{Token: "Meta-ExternalAds", Operator: "Meta", Purposes: Ads},
	{Token: "FacebookBot", Operator: "Meta", Purposes: Training},
	{Token: "facebookexternalhit", Operator: "Meta", Purposes: Preview},
	{Token: "MistralAI-Training", Operator: "Mistral AI", Purposes: Training},
	{Token: "MistralAI-Index", Operator: "Mistral AI", Purposes: AISearch},
	{Token: "MistralAI-User", Operator: "Mistral AI", Purposes: User},
	{Token: "CCBot", Operator: "Common Crawl", Purposes: Training | Other},
	{Token: "DuckDuckBot", Operator: "DuckDuckGo", Purposes: Search},
	{Token: "DuckAssistBot", Operator: "DuckDuckGo", Purposes: AISearch},
	{Token: "YouBot", Operator: "You.com", Purposes: AISearch},
	{Token: "Diffbot", Operator: "Diffbot", Purposes: Training | Other},
	{Token: "Bytespider", Operator: "ByteDance", Purposes: Training},
	{Token: "AI2Bot", Operator: "Allen Institute for AI", Purposes: Training},
	{Token: "Ai2Bot-Dolma", Operator: "Allen Institute for AI", Purposes: Training},
	{Token: "KimiBot", Operator: "Moonshot AI", Purposes: Training},
	{Token: "DeepSeekBot", Operator: "DeepSeek", Purposes: Training},
	{Token: "Timpibot", Operator: "Timpi", Purposes: Training},
	{Token: "cohere-training-data-crawler", Operator: "Cohere", Purposes: Training},
	{Token: "Webzio-Extended", Operator: "Webz.io", Purposes: Training},
	{Token: "Twitterbot", Operator: "X", Purposes: Preview},
	{Token: "LinkedInBot", Operator: "LinkedIn", Purposes: Preview},
	{Token: "Baiduspider", Operator: "Baidu", Purposes: Search},
	{Token: "Slurp", Operator: "Yahoo", Purposes: Search},
	{Token: "AhrefsBot", Operator: "Ahrefs", Purposes: Other},
	{Token: "SemrushBot", Operator: "Semrush", Purposes: Other},
	{Token: "__usage_ai-training", Operator: "an IETF individual draft", Purposes: Training, Habits: ControlOnly | IgnoresEveryone | FallbacksConfirmed},
}

// optOuts are the page rules that an operator reads as a no for all its crawlers.
// Microsoft is said to be ending its own in March 2027. It stays here until that is confirmed.
var optOuts = map[string]Habits{
	"Google":    NoSnippetBansAIInput,
	"Apple":     NoSnippetBansAIInput,
	"Amazon":    NoArchiveBansTraining,
	"Microsoft": NoArchiveBansTraining | NoArchiveBansAIInput,
}

// successors maps each retired name, in lower case, to the token that replaced it.
var successors = map[string]string{"anthropic-ai": "ClaudeBot", "claude-web": "ClaudeBot"}
