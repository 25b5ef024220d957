#!/usr/bin/perl
# Makes countries.mmdb over the documentation ranges. Needs Debian's libmaxmind-db-writer-perl.
use strict;
use warnings;
use MaxMind::DB::Writer::Tree;

my $tree = MaxMind::DB::Writer::Tree->new(
    ip_version => 6, record_size => 24, database_type => 'Test-Country',
    languages => ['en'], description => { en => 'Made-up countries' },
    remove_reserved_networks => 0,
    map_key_type_callback => sub { ref $_[1] ? 'map' : 'utf8_string' },
);
$tree->insert_network('::192.0.2.0/120', { country => { iso_code => 'PT' } });
$tree->insert_network('2001:db8::/32', { country_code => 'NZ' });
$tree->insert_network('::198.51.100.0/120', { country => 'JP', country_name => 'Japan' });
$tree->insert_network('::203.0.113.0/120', { country => 'Brazil', country_code => 'BR' });
open my $file, '>:raw', 'countries.mmdb' or die $!;
$tree->write_tree($file);
