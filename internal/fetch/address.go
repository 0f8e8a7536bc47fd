package fetch

// This file decides which hosts and addresses are private. Local and reserved ones count
// as private.

import (
	"net/netip"
	"slices"
	"strings"
)

func isPrivateHost(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return isPrivateAddr(addr)
	}
	return lastLabel(host) == "localhost"
}

// isOddNumber reports whether host is a number that some resolvers read as an address
// although netip does not, such as 127.1, 2130706433 or 0x7f.0.0.1. No real name ends in a
// number.
func isOddNumber(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return false
	}
	label, digits := lastLabel(host), "0123456789"
	if hex, ok := strings.CutPrefix(label, "0x"); ok {
		label, digits = hex, "0123456789abcdef"
	}
	return strings.Trim(label, digits) == ""
}

func lastLabel(host string) string {
	host = strings.TrimRight(host, ".")
	return host[strings.LastIndexByte(host, '.')+1:]
}

var (
	// privateRanges are what IANA's special-purpose registries call not globally
	// reachable, apart from those for which netip has a predicate, and some retired ranges.
	privateRanges = prefixes(
		"0.0.0.0/8",                                                                       // this network
		"100.64.0.0/10",                                                                   // carrier-grade NAT
		"192.0.0.0/24",                                                                    // IETF protocol assignments
		"192.88.99.2/32",                                                                  // 6a44 relays
		"198.18.0.0/15",                                                                   // benchmarking
		"240.0.0.0/4",                                                                     // reserved, and broadcast
		"::/96",                                                                           // unspecified and IPv4-compatible
		"64:ff9b:1::/48",                                                                  // local NAT64
		"100::/63",                                                                        // discard-only, and the dummy prefix
		"2001::/23",                                                                       // IETF protocol assignments, among them Teredo and benchmarking
		"5f00::/16",                                                                       // segment routing
		"fec0::/10",                                                                       // site-local
		"192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", "3fff::/20", // documentation
	)
	// publicRanges are the parts of those that the registries call globally reachable.
	publicRanges = prefixes(
		"192.0.0.9/32", "192.0.0.10/32", "2001:1::1/128", "2001:1::2/127",
		"2001:3::/32", "2001:4:112::/48", "2001:20::/27",
	)

	// An address in one of these stands for an IPv4 address inside it.
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
)

func prefixes(texts ...string) (list []netip.Prefix) {
	for _, text := range texts {
		list = append(list, netip.MustParsePrefix(text))
	}
	return list
}

func isPrivateAddr(addr netip.Addr) bool {
	addr = addr.WithZone("").Unmap()
	if nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	} else if sixToFour.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[2:]))
	}
	contains := func(p netip.Prefix) bool { return p.Contains(addr) }
	return !addr.IsGlobalUnicast() || addr.IsPrivate() ||
		slices.ContainsFunc(privateRanges, contains) && !slices.ContainsFunc(publicRanges, contains)
}
