alter table domains
  add column code_length   integer,
  add column code_alphabet text;
