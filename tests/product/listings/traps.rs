//! Each file in `pages/` is named for its trap, and opens with a comment that lists its events.

use std::fs;

use super::{PAGES, extract, sample, summary};

fn check(name: &str) {
    let page = sample(&format!("{}.html", name.replace('_', "-")));
    let expected: Vec<_> = page.lines().skip(1).take_while(|line| *line != "-->").collect();
    let output = extract(&page, "", &["--format", "jsonl"]);
    // A page with no events may be given a reading, so long as that is held.
    if !(expected.is_empty() && output.stderr.contains("would hold")) {
        assert_eq!(output.json_lines().iter().map(summary).collect::<Vec<_>>(), expected);
    }
}

macro_rules! traps {
    ($($name:ident)*) => {
        $(#[test] fn $name() { check(stringify!($name)) })*

        #[test]
        fn every_page_is_named_here() {
            assert_eq!(fs::read_dir(PAGES).unwrap().count(), [$(stringify!($name)),*].len());
        }
    };
}

traps! {
    a_sentence_that_ends_in_a_day_off
    a_time_for_each_kind_of_meeting
    affiliations_under_a_stated_place
    announcements_in_japanese_sentences
    application_tag_before_a_title
    attendance_beside_full_dates
    banner_above_japanese_lines
    banner_above_plain_lines
    bare_spans_badges_and_a_moved_date
    birth_dates_beside_days
    blank_days_in_a_short_table
    bold_titles_in_sentences
    bold_titles_with_badges_between_breaks
    booking_opens_under_a_gig
    break_across_a_timetable
    bylines_are_no_places
    cancelled_in_place_of_a_date
    cards_that_are_only_links_and_spans
    cards_with_posting_and_sale_dates
    closed_session_before_the_open_one
    closing_dates_before_the_days
    coffee_before_a_talk
    column_of_affiliations
    column_of_organisers
    column_of_places_under_an_event
    columns_of_lengths
    committee_before_the_board
    date_spans_rows_with_doors_column
    date_split_across_elements
    date_split_after_its_slash
    dates_across_and_times_down
    day_given_again_after_the_title
    day_heading_names_the_day
    day_table_with_blank_days
    days_only_in_attributes
    deadline_column
    deadlines_only
    ditto_marks
    doors_at_the_head_of_a_card
    dotted_times_to_meet_at
    dotted_times_with_no_unit
    end_after_a_drawn_divider
    feast_names_before_dates
    file_kinds_after_titles
    first_and_last_day_in_boxes
    first_and_second_sets
    fixtures_with_a_dash
    fixtures_with_a_repeated_link
    footnote_with_another_time
    german_sentences
    halves_of_an_exhibition
    heading_in_quotes
    headline_gives_the_day
    hours_for_each_day_of_a_fair
    japanese_notes_after_fields
    labelled_line_above_a_dated_heading
    labelled_lines_in_one_paragraph
    labels_within_a_line
    line_of_dates_after_a_colon
    lines_between_breaks
    linked_showings_after_a_day
    lone_term_and_definition
    matinee_and_evening_in_japanese
    meeting_point_stated_once
    meetings_announced_in_sentences
    members_and_their_terms
    members_terms_beside_meetings
    menu_cell_and_closed_rows
    midnight_under_the_evening_before
    minutes_approved_later
    monday_in_its_own_cell
    month_and_day_columns
    month_between_arrows
    month_between_links_to_its_neighbours
    month_cells_that_span_their_days
    month_column_with_blanks
    month_grid
    month_grid_of_blocks
    month_only_in_heading
    month_only_with_its_first_day
    months_across_and_days_below
    months_with_one_entry_each
    named_months_beside_a_column_of_days
    news_is_no_listing
    news_posts
    next_meeting_of_a_club
    next_meeting_under_a_sentence
    no_meeting_in_a_month
    notes_keep_to_their_section
    notes_under_the_list
    notice_of_cancellation
    notices_that_lead_up_to_a_hearing
    numbered_days
    numbered_rows_before_weekdays
    numbered_sets
    numbered_sets_in_japanese
    offices_closed
    on_stage_times
    one_cancellation_in_a_short_list
    one_date_at_another_place
    one_date_heads_several_events
    one_day_at_another_hour
    one_day_heads_the_page
    one_event_with_many_dates
    open_day
    open_ended_time_above_the_next_day
    opponents_and_todays_opening_hours
    ordinal_days_under_a_month
    other_days_in_later_sentences
    outage_banner_and_one_time_for_all
    padded_days_that_open_lines
    parallel_tracks
    phrases_set_as_sentences
    pins_before_places
    place_in_a_japanese_sentence
    place_in_brackets_after_the_title
    place_in_lower_case
    place_that_ends_a_sentence
    place_that_touches_its_time
    places_after_at
    places_in_person_and_online
    players_are_no_places
    polish_dates
    polish_labels_and_status
    polite_sentence_is_no_place
    posting_date_above_the_events_own
    posting_date_before_a_tagged_day
    prefectures_of_a_tour
    price_label_in_a_live_house
    prices_after_titles
    quoted_titles_before_places
    rain_date
    readings_of_names_are_no_places
    remark_after_one_date
    remarks_about_other_days
    remarks_on_some_lines
    reply_dates_in_cards
    rescheduled_from_another_day
    room_beside_the_usual_time
    row_with_a_rule_for_its_date
    row_with_only_a_month
    rows_with_vague_dates
    run_repeated_on_each_of_its_days
    sale_date_set_like_the_event_date
    same_list_for_desktop_and_mobile
    season_that_ends_in_july
    second_date_in_a_remark
    sentence_that_ends_in_a_date_above_a_card
    series_above_the_title
    several_dates_in_one_card
    several_events_in_a_cell
    several_events_in_a_line
    several_films_and_showings_a_day
    short_months_under_their_headings
    showings_as_items_with_their_ends
    showings_with_their_ends
    spaced_labels_and_a_call_for_papers
    speaker_and_talk_on_one_line
    speaker_in_bold
    speaker_in_the_heading
    speakers_before_their_talks
    status_after_a_place
    status_in_any_wording
    striped_rows_under_a_days_row
    struck_day_before_an_arrow
    tabs_that_are_no_links
    tabs_that_choose_a_day
    tildes_before_dates
    time_and_place_above_dates
    time_and_place_in_a_japanese_sentence
    time_place_and_title_stated_once
    time_struck_out_and_replaced
    times_in_the_heads_of_columns
    times_only_in_attributes
    timetable_far_below_its_date
    timetable_under_when_and_where
    title_in_two_bold_tags
    title_runs_into_its_description
    title_sized_as_a_subheading
    titles_and_blurbs_around_dates
    titles_before_dates_as_siblings
    titles_in_italics
    titles_that_read_as_dates
    titles_with_a_date_or_a_time_word
    today_and_tomorrow_head_their_days
    two_bodies_with_their_own_times
    two_columns_with_spanning_dates
    two_events_of_one_day_in_a_line
    two_meetings_with_papers_on_one_day
    unclosed_records
    usual_time_under_the_next_meeting
    venue_label_within_a_line
    verse_is_no_time
    year_or_date_as_title
    years_above_short_lists
    years_on_tabs
}
