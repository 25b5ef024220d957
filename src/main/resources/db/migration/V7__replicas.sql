-- The name of the primary's present incarnation. A replica that shows it follows that primary.
create table incarnation (
  space text not null
);
insert into incarnation values ('');
