package main

import (
	"bytes"
	"net/url"
	"strings"

	"golang.org/x/net/html"
)

// A small page can have many links, and a long <base href> makes each of them long.
const maxLinks, maxLinkSize = 2000, 2000

// linksIn returns where a page's links lead, apart from those marked rel="nofollow".
func linksIn(body []byte, base *url.URL) (links []string) {
	document, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		return nil
	}
	for node := range document.Descendants() {
		href := strings.TrimSpace(attribute(node, "href"))
		if href == "" || len(links) == maxLinks {
			continue
		}
		switch link, err := base.Parse(href); {
		case err != nil:
		case node.Data == "base" && len(link.String()) > maxLinkSize:
			return links
		case node.Data == "base":
			base = link
		case len(link.String()) > maxLinkSize:
		case node.Data == "a" && !strings.Contains(strings.ToLower(attribute(node, "rel")), "nofollow"):
			link.Fragment = ""
			links = append(links, link.String())
		}
	}
	return links
}

func attribute(node *html.Node, key string) string {
	for _, attr := range node.Attr {
		if attr.Key == key {
			return attr.Val
		}
	}
	return ""
}
