<?xml version="1.0" encoding="utf-8"?><!DOCTYPE rss [<!ENTITY hall "Quay Hall">]>
<rss><channel xml:base="https://example.org/"><language>en-GB</language><link rel="next" href="2"/>
<item><title>Walk at &hall;</title><pubDate>Sat, 02 Jan 2027 10:00:00 GMT</pubDate>
<description><![CDATA[<p>When: 3 March, 7-9pm</p>]]></description><link href="walk"/></item>
<item><title>Fair</title><startdate>2027-04-01</startdate><when startTime="2027-04-01T10:00Z"/></item>
</channel></rss>
