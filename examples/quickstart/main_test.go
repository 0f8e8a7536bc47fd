package main

func Example() {
	main()
	// Output:
	// allowed=true  https://example.com/ (no rule matches the URL)
	// allowed=false https://example.com/reports/q3.html (line 2, Disallow: /reports/)
	// allowed=true  https://example.com/reports/public/q3.html (line 3, Allow: /reports/public/)
	// allowed=false https://example.com/manual.pdf (line 4, Disallow: /*.pdf$)
	// crawl delay: 2s
	// sitemaps: [https://example.com/sitemap.xml]
}
