:- module(dcg_high_order,
          [sequence//2, sequence//3, sequence//5, optional//2, foreach//2, foreach//3]).

%!  sequence(:Element/3, ?List)//
%   Element for each item of List: the longest run first.
sequence(Element, List) --> items(List, Element).

items([Item|Items], Element) --> call(Element, Item), items(Items, Element).
items([], _) --> [].

%!  sequence(:Element/3, :Separator//, ?List)//
%   Element for each item of List, with Separator between them.
sequence(Element, Separator, [Item|Items]) -->
    call(Element, Item),
    !,
    more_items(Items, Element, Separator).
sequence(_, _, []) --> [].

more_items([Item|Items], Element, Separator) -->
    Separator,
    !,
    call(Element, Item),
    more_items(Items, Element, Separator).
more_items([], _, _) --> [].

%!  sequence(:Start//, :Element/3, :Separator//, :End//, ?List)//
%   As sequence//3, between Start and End.
sequence(Start, Element, Separator, End, List) -->
    Start, sequence(Element, Separator, List), End, !.

%!  optional(:Match//, :Default//)//
%   Match if it is there, and else Default.
optional(Match, Default) --> ( Match -> [] ; Default, ! ).

%!  foreach(:Generator, :Element//)//
%   Element for each solution of the goal Generator.
foreach(Generator, Element) --> foreach(Generator, Element, []).

%!  foreach(:Generator, :Element//, :Separator//)//
%   Element for each solution of the goal Generator, with Separator between them.
foreach(Generator, Element, Separator) -->
    {   term_variables(Generator, Own),
        term_variables(Own-Element, All),
        append(Own, Shared, All),
        findall(Shared-Element, Generator, Instances)
    },
    instances(Instances, Shared, Separator).

instances([], _, _) --> [].
instances([Shared-Element|More], Shared, Separator) -->
    Element,
    ( { More == [] } -> [] ; Separator, instances(More, Shared, Separator) ).
