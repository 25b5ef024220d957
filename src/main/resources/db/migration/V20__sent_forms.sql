-- The console's forms of the last minutes, by digest, and where each led. Null while it is being worked on.
create table sent_forms (
  id      text primary key,
  sent_at timestamptz not null,
  page    text,
  notice  text
);
