<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>City news</title>
    <link>https://example.org/</link>
    <description>Made-up headlines</description>
    <item>
      <title>Night trains return to the coast line from April</title>
      <pubDate>Wed, 30 Dec 2026 13:40:00 GMT</pubDate>
    </item>
    <item>
      <title>The market hall reopens with forty new stalls</title>
      <pubDate>Wed, 30 Dec 2026 11:15:00 GMT</pubDate>
    </item>
    <item>
      <title>Libraries will stay open on Sundays</title>
      <pubDate>Wed, 30 Dec 2026 08:30:00 GMT</pubDate>
    </item>
  </channel>
</rss>
