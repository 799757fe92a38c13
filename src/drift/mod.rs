//! Whether to trust a crawl, and which stored sighting each record is.
