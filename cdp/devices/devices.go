// Package devices lists the phones, tablets and computers that a page can be made to see.
package devices

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/chromedp/chromedp/device"
)

// Size is a viewport's size in CSS pixels.
type Size struct{ Width, Height int }

// Device is a phone, tablet or computer that a page can be made to see.
type Device struct {
	Name, UserAgent  string
	Viewport, Screen Size
	Scale            float64
	Mobile           bool // with a touch screen
}

// GenericMobile names the device for those who want any phone.
const GenericMobile = "Pixel 10"

// Find looks a device up by name, whatever its letter case and spacing.
func Find(name string) (Device, error) {
	plain := func(s string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || strings.ContainsRune("()-_", r) {
				return -1
			}
			return unicode.ToLower(r)
		}, s)
	}
	family, _, _ := strings.Cut(strings.TrimSpace(name), " ")
	var related []string
	for _, d := range catalog() {
		if plain(d.Name) == plain(name) {
			return d, nil
		}
		if strings.HasPrefix(plain(d.Name), plain(family)) && !strings.HasSuffix(d.Name, landscape) {
			related = append(related, d.Name)
		}
	}
	if related == nil {
		related = []string{"iPhone 15", "iPad Pro 11", GenericMobile, "Galaxy S24", "Desktop Chrome"}
	}
	return Device{}, fmt.Errorf("there is no device %q. Try %s; add%s to turn one", name, strings.Join(related, ", "), ` "landscape"`)
}

const landscape = " landscape"

// catalog returns chromedp's list, and the newer models that it lacks. The
// version of Chrome in a user agent is replaced by the browser's own.
func catalog() []Device {
	var all []Device
	for d := device.Reset + 1; d <= device.MotoG4landscape; d++ {
		info := d.Device()
		if d == device.MicrosoftLumia550 { // it is listed only on its side
			continue
		}
		size := Size{int(info.Width), int(info.Height)}
		all = append(all, Device{info.Name, info.UserAgent, size, size, info.Scale, info.Mobile})
	}
	all = leaveRoomForBars(all)
	const chrome = ") AppleWebKit/537.36 (KHTML, like Gecko) Chrome/0 "
	android := func(version int, model, kind string) string {
		return fmt.Sprintf("Mozilla/5.0 (Linux; Android %d; %s%s%sSafari/537.36", version, model, chrome, kind)
	}
	iPad := func(system string) string {
		return "Mozilla/5.0 (iPad; CPU OS " + strings.ReplaceAll(system, ".", "_") +
			" like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/" + system + " Mobile/15E148 Safari/604.1"
	}
	// Bars take room from the screen: the status and address bars when upright, and more on its side.
	add := func(name, userAgent string, width, height int, scale float64, bars bool) {
		upright, turned := Size{width, height}, Size{height, width}
		if bars {
			upright.Height, turned = height-76, Size{height - 52, width - 52}
		}
		all = append(all, Device{name, userAgent, upright, Size{width, height}, scale, true},
			Device{name + landscape, userAgent, turned, Size{height, width}, scale, true})
	}
	add("iPad (gen 5)", iPad("12.2"), 768, 1024, 2, false)
	add("iPad (gen 11)", iPad("18.5"), 656, 944, 2.5, false)
	add("Microsoft Lumia 550", device.MicrosoftLumia550.Device().UserAgent, 360, 640, 2, false)
	add("Galaxy S24", android(14, "SM-S921U", "Mobile "), 360, 780, 3, false)
	add("Galaxy A55", android(14, "SM-A556B", "Mobile "), 480, 1040, 2.25, false)
	add("Galaxy Tab S9", android(14, "SM-X710", ""), 640, 1024, 2.5, false)
	for _, phone := range []struct {
		name, model            string
		android, width, height int
		scale                  float64
	}{
		{"Galaxy Z Fold 6", "SM-F956U", 14, 928, 1080, 2}, {"Galaxy Z Fold 6 Cover", "SM-F956U", 14, 484, 1188, 2},
		{"Galaxy Z Fold 7", "SM-F966U", 16, 984, 1092, 2}, {"Galaxy Z Fold 7 Cover", "SM-F966U", 16, 360, 840, 3},
		{"Galaxy Z Flip 6", "SM-F741U", 14, 360, 880, 3}, {"Galaxy Z Flip 6 Cover", "SM-F741U", 14, 360, 374, 2},
		{"Galaxy Z Flip 7", "SM-F761U", 16, 360, 840, 3}, {"Galaxy Z Flip 7 Cover", "SM-F761U", 16, 474, 524, 2},
		{"Pixel 6", "", 12, 412, 915, 2.625}, {"Pixel 6 Pro", "", 12, 412, 892, 3.5}, {"Pixel 6a", "", 12, 412, 915, 2.625},
		{"Pixel 7", "", 13, 412, 915, 2.625}, {"Pixel 7 Pro", "", 13, 412, 892, 3.5}, {"Pixel 7a", "", 13, 412, 915, 2.625},
		{"Pixel 8", "", 14, 412, 915, 2.625}, {"Pixel 8 Pro", "", 14, 448, 997, 3}, {"Pixel 8a", "", 14, 412, 915, 2.625},
		{"Pixel 9", "", 14, 360, 808, 3}, {"Pixel 9 Pro", "", 14, 427, 952, 3}, {"Pixel 9 Pro XL", "", 14, 448, 997, 3},
		{"Pixel 10", "", 16, 360, 808, 3}, {"Pixel 10 Pro", "", 16, 427, 952, 3}, {"Pixel 10 Pro XL", "", 16, 448, 997, 3},
	} {
		add(phone.name, android(phone.android, cmp.Or(phone.model, phone.name), "Mobile "), phone.width, phone.height, phone.scale, true)
	}
	const windows = "Mozilla/5.0 (Windows NT 10.0; Win64; x64"
	window, monitor, laptop := Size{1280, 720}, Size{1920, 1080}, Size{1792, 1120}
	for _, desktop := range [][2]string{
		{"Chrome", windows + chrome + "Safari/537.36"},
		{"Edge", windows + chrome + "Safari/537.36 Edg/0"},
		{"Firefox", windows + "; rv:140.0) Gecko/20100101 Firefox/140.0"},
	} {
		all = append(all, Device{"Desktop " + desktop[0], desktop[1], window, monitor, 1, false},
			Device{"Desktop " + desktop[0] + " HiDPI", desktop[1], window, laptop, 2, false})
	}
	const safari = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0 Safari/605.1.15"
	return append(all, Device{"Desktop Safari", safari, window, laptop, 2, false})
}

// leaveRoomForBars corrects the phones whose viewport chromedp gives as the whole screen.
func leaveRoomForBars(all []Device) []Device {
	type viewports struct {
		upright, turned Size
		scale           float64
	}
	phones := map[string]viewports{
		"iPhone 11": {Size{414, 715}, Size{800, 364}, 2}, "iPhone 11 Pro": {Size{375, 635}, Size{724, 325}, 3},
		"iPhone 11 Pro Max": {Size{414, 715}, Size{808, 364}, 3}, "iPhone 12 Pro Max": {Size{428, 746}, Size{832, 378}, 3},
		"iPhone 12": {Size{390, 664}, Size{750, 340}, 3}, "iPhone 12 Pro": {Size{390, 664}, Size{750, 340}, 3},
		"iPhone 12 Mini": {Size{375, 629}, Size{712, 325}, 3}, "iPhone 13 Mini": {Size{375, 629}, Size{712, 327}, 3},
		"iPhone 13": {Size{390, 664}, Size{750, 342}, 3}, "iPhone 13 Pro": {Size{390, 664}, Size{750, 342}, 3},
		"iPhone 13 Pro Max": {Size{428, 746}, Size{832, 380}, 3},
		"Pixel 4a (5G)":     {Size{412, 765}, Size{840, 312}, 2.63}, "Pixel 5": {Size{393, 727}, Size{802, 293}, 2.75},
	}
	for i, d := range all {
		name, turned := strings.CutSuffix(d.Name, landscape)
		if v, ok := phones[name]; ok {
			all[i].Viewport, all[i].Scale = v.upright, v.scale
			if turned {
				all[i].Viewport = v.turned
			}
		}
	}
	return all
}
